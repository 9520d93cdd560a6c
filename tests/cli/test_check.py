import shutil
from dataclasses import asdict
from typing import get_args

import pytest

from engine.service.lifecycle import reload
from engine.sources.connector import KINDS
from engine.workspace.models import SourceKind
from tests.conftest import Cli


@pytest.fixture
def sample(shared, tmp_path):
    return lambda name: Cli(shutil.copytree(shared / "workspaces" / name, tmp_path / name))


def errors(report):
    return [each["message"] for each in report["problems"] if each["severity"] == "error"]


def test_the_starter_is_clean(vocion):
    report = vocion.json("check")
    assert f"OK, version {report.pop('version')}: 1 agent, 2 skills" in vocion("check").stdout
    assert {each["skill"] for each in report.pop("prompts")} == {"draft_reply", "summarize_ticket"}
    assert report == {
        "ok": True,
        "agents": ["support"],
        "skills": ["draft_reply", "summarize_ticket"],
        "workflows": ["support-reply"],
        "problems": [],
    }


@pytest.mark.parametrize("name", [".", "missing"])
def test_no_manifest_is_a_problem_and_leaves_nothing(tmp_path, name):
    report = Cli(tmp_path / name).json("check", code=2)
    assert (report["ok"], report["version"], report["agents"]) == (False, None, [])
    assert [(p["file"], p["line"]) for p in report["problems"]] == [("workspace.yaml", 1)]
    assert list(tmp_path.iterdir()) == []


def test_problems_are_lines_of_harmless_text(vocion):
    vocion.write("teams/a.yaml", 'name: A\nlead: "\\e[2Jx"\nleed: 1')
    lines = vocion("check", code=2).stdout.splitlines()
    assert lines[0].startswith("teams/a.yaml:2: error: unknown agent `<U+001B>[2Jx`")
    assert lines[2] == "Failed: 1 error, 1 warning."


def test_source_settings_and_template_blocks_are_checked(vocion):
    vocion.write(
        "sources/s.yaml", "slug: s\nname: S\nkind: file-import\nconfig:\n  path: a\n  x: 1"
    )
    skill = "---\nslug: s\nname: S\ndescription: S\n---\n```template\n{{nmae}}\n```\n"
    vocion.write("skills/s/SKILL.md", skill)
    places = {(p["file"], p["line"]) for p in vocion.json("check")["problems"]}
    assert places == {("sources/s.yaml", 1), ("sources/s.yaml", 6), ("skills/s/SKILL.md", 7)}


def test_an_error_hides_neither_the_other_problems_nor_what_did_load(vocion):
    vocion.write("agents/broken.yaml", "slug: [")
    vocion.write("sources/s.yaml", "slug: s\nname: S\nkind: file-import\nconfig:\n  dates: ymd")
    skill = (
        "---\r\nslug: s\r\nname: S\r\ndescription: S\r\n---\r\n\r\n```template\r\n{{nmae}}\r\n```"
    )
    vocion.write("skills/s/SKILL.md", skill)
    report = vocion.json("check", code=2)
    assert (report["agents"], report["workflows"]) == (["support"], ["support-reply"])
    assert report["skills"] == ["draft_reply", "s", "summarize_ticket"]
    assert [(p["file"], p["line"], p["severity"]) for p in report["problems"]][1:] == [
        ("skills/s/SKILL.md", 8, "warning"),
        ("sources/s.yaml", 4, "error"),
        ("sources/s.yaml", 5, "warning"),
    ]


async def test_a_running_engine_hears_of_the_same_problems(engine, vocion):
    vocion.write("agents/broken.yaml", "slug: [")
    vocion.write("sources/s.yaml", "slug: s\nname: S\nkind: file-import\nconfig: {path: a, x: 1}")
    await reload(engine)
    assert [asdict(each) for each in engine.problems] == vocion.json("check", code=2)["problems"]
    assert [each.file for each in engine.problems] == ["agents/broken.yaml", "sources/s.yaml"]


@pytest.mark.parametrize("written", ["knowledge/in", "{root}/knowledge/in", "~/desk/knowledge/in"])
def test_tickets_in_a_knowledge_folder_are_never_knowledge(vocion, monkeypatch, written):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(vocion.root.parent))
    vocion.write("knowledge/in/jo.txt", "From: jo@example.com\n\nMy zebra is ill.")
    directory = written.format(root=vocion.root)
    source = "slug: in\nname: In\nkind: local-files\ninbox: support\nconfig:\n  directory: "
    vocion.write("sources/in.yaml", source + directory)
    assert vocion.json("search", "zebra") == []
    assert all("Write `knowledge/in`" in p["message"] for p in vocion.json("check")["problems"])


def test_a_knowledge_folder_given_in_full_may_hold_no_tickets(vocion):
    source = f"slug: all\nname: All\nkind: local-files\nconfig:\n  directory: {vocion.root}"
    vocion.write("sources/all.yaml", source)
    [message] = errors(vocion.json("check", code=2))
    assert "holds the tickets of sources/inbox.yaml" in message


def test_every_source_kind_has_a_connector():
    assert set(get_args(SourceKind)) == set(KINDS)


def test_larkfield_loads_unchanged(sample):
    vocion = sample("larkfield-support")
    report = vocion.json("check")
    assert (len(report["agents"]), len(report["workflows"]), report["problems"]) == (9, 2, [])
    assert not (vocion.root / ".vocion").exists()


def test_support_demo_needs_only_its_keys_renamed(sample):
    vocion = sample("support-demo")
    assert errors(vocion.json("check", code=2)) == [
        "`skillSlugs` is not a key. Rename it to `skills`.",
        "`objectTypeSlugs` is not a key. Rename it to `objectTypes`.",
    ]
    agent = vocion.root / "agents/support-assistant.yaml"
    agent.write_bytes(agent.read_bytes().replace(b"Slugs:", b"s:"))
    assert vocion.json("check")["workflows"] == ["support_triage"]


def test_old_layouts_are_refused(sample):
    [message] = errors(sample("legacy-meridian-operations").json("check", code=2))
    assert "skills/NAME/SKILL.md" in message
    assert "no workspace.yaml" in sample("legacy-support-demo")("check", code=2).stdout


def test_skills_written_for_other_agents_load(vocion, shared):
    shutil.copytree(
        shared / "workspaces/foreign-skills", vocion.root / "skills", dirs_exist_ok=True
    )
    report = vocion.json("check")
    assert {"internal-comms", "brand-guidelines", "theme-factory"} < set(report["skills"])
    assert ["no `slug`" in each["message"] for each in report["problems"]] == [True] * 3


def test_knowledge_that_search_cannot_read_is_named(vocion):
    vocion.write("knowledge/faq.odt", b"PK")
    [problem] = vocion.json("check")["problems"]
    assert (problem["severity"], problem["file"]) == ("warning", "knowledge/faq.odt")
