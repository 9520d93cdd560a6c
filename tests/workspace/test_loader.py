import os

import pytest

from engine.errors import Conflict
from engine.workspace import scaffold
from engine.workspace.documents import frontmatter
from engine.workspace.loader import build, load
from tests.workspace.minimal import (
    AGENT,
    FILES,
    FLOW,
    SKILL,
    add,
    good,
    only_problem,
    source,
    swap,
    write,
)


@pytest.fixture
def acme(tmp_path):
    return write(tmp_path / "acme")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("---\n", "--- \n"),
        str.rstrip,
    ],
)
def test_a_skill_loads_however_it_was_saved(save):
    assert good({SKILL: save(FILES[SKILL])}).skills == good().skills


def test_dates_and_lookalikes_stay_text():
    extra = "      more: [2026-03-01, no, 007, 1:30, .inf, 1e999, 12, 0.5, {1: x}]"
    more = good(add(FLOW, extra)).workflows["reply"].steps[2].input["more"]
    assert more == ["2026-03-01", "no", "007", "1:30", ".inf", "1e999", 12, 0.5, {"1": "x"}]


def test_aliases_merges_blank_keys_and_vocion_keys_are_quiet():
    extra = "harness: &h {model: small}\n<<: *h\nplaybooks:\nicon: bot\ntemperature: '0.3'"
    agent = good(add(AGENT, extra)).agents["helper"]
    assert (agent.model, agent.playbooks, agent.temperature) == ("small", [], 0.3)


def test_a_file_cannot_set_what_the_loader_sets():
    text = FILES[SKILL].replace("name:", "body: x\nresourceTexts: {a: b}\nfile: x\nname:")
    workspace, problems = build(good().files | {SKILL: text.encode()})
    assert workspace.skills == good().skills
    assert [problem.line for problem in problems] == [3, 4, 5]


def test_an_agent_folder_brings_its_prompt_and_evals():
    suite = "items: [{input: Hi, mentions: [4821]}]"
    workspace = good(
        {
            "agents/sales/agent.yaml": "slug: sales\nname: Sales\nparent: helper",
            "agents/sales/system-prompt.md": "Sell.\r\n",
            "agents/sales/evals.yaml": suite,
            "skills/draft/evals.yaml": suite,
        }
    )
    assert workspace.agents["sales"].system_prompt == "Sell.\n"
    assert workspace.evals["agent-sales"].agent_slug == "sales"
    assert workspace.evals["skill-draft_reply"].items[0].mentions == ["4821"]


def test_resources_are_the_text_files_beside_a_skill_unless_listed():
    beside = {
        f"skills/draft/{name}": "x" for name in ("a.md", "more/b.txt", "LICENSE.txt", "c.png")
    }
    assert good(beside).skills["draft_reply"].resource_texts == {"a.md": "x", "more/b.txt": "x"}
    listed = swap(SKILL, "name:", "resources: [a.md]\nname:")
    assert good(beside | listed).skills["draft_reply"].resource_texts == {"a.md": "x"}


def test_a_tool_server_names_actions():
    server = {"tools/b.yaml": "slug: billing\nname: Billing\ncommand: [billing]"}
    changes = server | swap(FLOW, "gmail.send", "billing.refund") | add(AGENT, "tools: [billing.*]")
    assert good(changes).agents["helper"].tools == ["billing.*"]


def test_records_fit_a_schema_of_fields():
    fields = "{tier: {type: enum, values: [free], required: true}, since: {type: datetime}}"
    kind = good(
        {
            "objects/c/type.yaml": f"slug: client\nlabel: Client\nschema: {{fields: {fields}}}",
            "objects/c/records/ada.yaml": "tier: free\nsince: 2026-03-01\nnote:",
            "objects/c/records/more.json": '[\n\t{"id":7,"tier":"free","x":"\\ud83d\\ude00"}\n]',
        }
    ).objects["client"]
    assert kind.json_schema["required"] == ["tier"]
    assert kind.records == [
        {"id": "ada", "tier": "free", "since": "2026-03-01"},
        {"id": "7", "tier": "free", "x": "😀"},
    ]


@pytest.mark.parametrize("key", ["seats", "seat count", "seat-count"])
def test_a_record_is_faulted_at_the_line_of_its_key(key):
    schema = f"{{properties: {{{key}: {{type: number}}}}}}"
    changes = {
        "objects/c/type.yaml": f"slug: client\nlabel: Client\nschema: {schema}",
        "objects/c/records/ada.yaml": f"name: Ada\n{key}: many",
    }
    assert only_problem(changes).startswith("objects/c/records/ada.yaml:2: ")


def test_the_version_holds_definitions_and_knowledge_but_no_tickets(acme):
    held = (
        source("docs", "{directory: .}")
        | source("mail", "{directory: ./docs/in/}", "inbox: helper")
        | source("dump", "{path: docs/dump.txt}", kind="file-import")
        | {"policy.yaml": "# None", "trust.yaml": "rules: []", "docs/a.MD": "x"}
    )
    others = ["docs/in/t.md", "docs/dump.txt", "samples/s.md", ".vocion/x.md", "docs/.#a.md"]
    others += [f"{SKILL}~", f"{SKILL}___jb_tmp___", "agents/.helper.yaml.swp", "docs/a.png"]
    workspace, problems = load(write(acme, held | dict.fromkeys(others, "x")))
    assert problems == []
    assert set(workspace.files) == {*FILES, *held}
    assert workspace.knowledge == {"docs": ("docs/a.MD", SKILL)}
    assert build(workspace.files)[0].version == workspace.version
    (acme / "docs/a.MD").write_text("y")
    assert load(acme)[0].version != workspace.version


@pytest.mark.parametrize(
    "changes",
    [
        {"workspace.yaml": "[broken", "agents/p.yaml": "slug: proposal-writer\nextends: core"},
        add("workspace.yaml", "extends: core\nuse: all") | {"teams/t.yaml": "[broken"},
    ],
)
def test_a_new_agent_takes_no_slug_that_a_broken_workspace_has(acme, changes):
    with pytest.raises(Conflict, match="is in the way"):
        scaffold.new(write(acme, changes), "agent", "proposal-writer")


def test_an_edit_of_equal_length_in_the_same_tick_is_seen(acme):
    load(acme)
    write(acme, swap(SKILL, "brief", "terse"))
    assert load(acme)[0].skills["draft_reply"].body == "Be terse."


def test_an_edit_that_keeps_an_old_modification_time_is_seen(acme):
    os.utime(acme / SKILL, (1, 1))
    load(acme)
    (acme / "new").write_text(FILES[SKILL].replace("brief", "terse"))
    os.utime(acme / "new", (1, 1))
    (acme / "new").replace(acme / SKILL)
    assert load(acme)[0].skills["draft_reply"].body == "Be terse."


@pytest.mark.parametrize(
    "link, target, changes",
    [
        ("agents/p.md", "outside/a.md", add(AGENT, "systemPromptFile: p.md")),
        ("agents/p.md", "acme/.env", add(AGENT, "systemPromptFile: p.md")),
        ("shared", "outside", add(AGENT, "systemPromptFile: ../shared/a.md")),
        ("skills/draft/a.md", "outside/a.md", {}),
        ("playbooks", "outside", {}),
        ("policy.yaml", "outside/a.md", {}),
        ("docs", "outside", source("docs", "{directory: docs}")),
        ("docs/b", "outside", source("docs", "{directory: docs}") | {"docs/a.md": "x"}),
    ],
)
def test_a_link_that_leaves_is_one_error(acme, tmp_path, link, target, changes):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.md").write_text("private")
    write(acme, changes | {".env": "private"})
    (acme / link).symlink_to(tmp_path / target)
    workspace, problems = load(acme)
    assert workspace is None
    assert ["leaves the workspace" in problem.message for problem in problems] == [True]


def test_links_within_are_followed_and_loops_end(acme):
    write(acme, {"shared/tone.md": "Kind."})
    (acme / "skills/draft/shared").symlink_to(acme / "shared")
    (acme / "shared/again").symlink_to(acme / "shared")
    (acme / "skills/draft/up").symlink_to(acme / "skills")
    (acme / "skills/draft/self").symlink_to("self")
    assert load(acme)[0].skills["draft_reply"].resource_texts == {"shared/tone.md": "Kind."}


@pytest.mark.parametrize(
    "text, expected",
    [
        ("\ufeff---\r\ndate: 2026-03-01\r\n---\r\nHi", ({"date": "2026-03-01"}, "Hi")),
        ("---\nsubject: Re: my order\n---\nHi", ({"subject": "Re: my order"}, "Hi")),
        ("---\nJust a rule above\n---\nHi", ({}, "---\nJust a rule above\n---\nHi")),
        ("Hi\n---\na: b\n---\n", ({}, "Hi\n---\na: b\n---\n")),
    ],
)
def test_frontmatter_of_notes_loses_no_text(text, expected):
    assert frontmatter(text) == expected
