"""Naming a version, and putting its files back."""

import pytest

from engine.authoring.open_file import OpenFile
from engine.errors import Stale
from engine.service import restoring
from tests.agents.starter import DRAFTER, edit
from tests.authoring.decided import NEW, OLD, fill
from tests.console.driver import console
from tests.support import add_workflow, drafts, send, start

THIRD = "---\nslug: third\nname: Third\ndescription: A third skill.\n---\nSay hello.\n"


def text(vocion, file=DRAFTER):
    return (vocion.root / file).read_text("utf-8")


def live(vocion):
    return vocion.json("versions")[0]["id"]


@pytest.fixture
def first(vocion):
    return vocion.json("versions", "name", "live", " First  good ")["id"]


def test_a_version_is_restored_by_its_name_and_that_can_be_taken_back(vocion, first):
    edit(vocion, DRAFTER, OLD, NEW)
    vocion.write("skills/third/SKILL.md", THIRD)
    billing = text(vocion, "knowledge/billing.md")
    vocion.write("knowledge/billing.md", billing + "\nWe take cash.\n")
    (vocion.root / "knowledge/orders.md").unlink()
    source = text(vocion, "sources/knowledge.yaml").replace("knowledge", "manual")
    untouched = [vocion.write("sources/manual.yaml", source)]
    for file in ("knowledge/later.md", "manual/a.md", "notes.txt", "inbox/t.txt"):
        untouched.append(vocion.write(file, "Mine."))
    second = live(vocion)

    asked = vocion("versions", "restore", "first GOOD", input="n\n", code=1)
    assert f"+{OLD}" in asked.stdout and "skills/third/SKILL.md: removed" in asked.stderr
    assert live(vocion) == second

    done = vocion("versions", "restore", "first good", "--yes")
    assert f"restore {second[:7]}" in done.stdout and "Later knowledge is kept" in done.stderr
    assert OLD in text(vocion) and text(vocion, "knowledge/billing.md") == billing
    assert (vocion.root / "knowledge/orders.md").exists()
    assert all(each.exists() for each in untouched) and not (vocion.root / "skills/third").exists()
    assert "already" in vocion("versions", "restore", first[:7]).stdout
    assert "First good" in vocion("versions").stdout

    assert vocion.json("versions", "restore", "previous", "--yes")["restored"] == second
    assert "We take cash" in text(vocion, "knowledge/billing.md")
    assert text(vocion, "skills/third/SKILL.md") == THIRD and not [*vocion.root.rglob("*.bak")]


@pytest.mark.parametrize("drafter", [NEW, "<<<<<<< HEAD\n=======\n>>>>>>> main"])
def test_rolling_back_a_skill_keeps_the_knowledge_of_today(vocion, first, drafter):
    vocion.write("manual/a.md", "# Gift wrap\n\nGift wrap is free.\n")
    vocion("add", str(vocion.root / "manual"))
    vocion.write(
        "sources/more.yaml", text(vocion, "sources/inbox.yaml").replace("inbox\n", "more\n")
    )
    (vocion.root / "knowledge/orders.md").unlink()
    live(vocion)
    edit(vocion, DRAFTER, OLD, f"\n{drafter}\n")
    vocion.write("knowledge/later.md", "# Later\n\nWe open at nine.\n")
    vocion.write("knowledge/answers/a.md", "---\nanswer: a1\nattachments: p.txt\n---\nSee this.\n")
    vocion.write("p.txt", "Prices.")
    vocion.write("knowledge/billing.md", text(vocion, "knowledge/billing.md") + "\nWe take cash.\n")

    done = vocion.json("versions", "restore", first, "--keep-knowledge", "--yes")
    assert [each["file"] for each in done["files"]] == [DRAFTER] and OLD in text(vocion)
    assert "sources/manual.yaml" in done["kept"] and vocion.json("check")["version"] == done["live"]
    assert "Gift wrap is free" in vocion("chat", "-m", "Is gift wrap free?").stdout
    again = vocion("versions", "restore", first, "--keep-knowledge")
    assert "other files are already" in again.stdout


def test_a_name_means_one_version(vocion, first):
    edit(vocion, DRAFTER, OLD, NEW)
    for name in ("live", "Previous", "3f9", "x" * 41, "a\x1b[2Jb", "first good"):
        vocion("versions", "name", "live", name, code=2)
    for unknown in ("", "nothing"):
        vocion("versions", "restore", unknown, "--yes", code=2)
    vocion("versions", "name", "first good", "")
    vocion("versions", "name", "live", "first good")
    assert [each["name"] for each in vocion.json("versions")] == ["first good", ""]


def test_what_was_never_live_is_kept_beside_the_file(vocion, first):
    for backup, broken in ((".bak", "---\n[\n"), ("-2.bak", "---\n[[\n")):
        vocion.write(DRAFTER, broken)
        vocion.write("agents/half/agent.yaml", broken)
        vocion.write("workspace.yaml", broken)
        assert vocion.json("versions", "restore", "live", "--yes")["live"] == first
        for file in (DRAFTER, "agents/half/agent.yaml", "workspace.yaml"):
            assert text(vocion, file + backup) == broken
        assert vocion.json("check")["version"] == first


def test_a_restored_policy_waits_to_be_accepted(vocion):
    strict = text(vocion, "policy.yaml")
    vocion.write("policy.yaml", "policy:\n  default_mode: allow_all\n")
    vocion("versions", "name", "live", "loose")
    vocion.write("policy.yaml", strict)
    assert "waits for `vocion apply`" in vocion("versions", "restore", "loose", "--yes").stderr
    assert "allow_all" in text(vocion, "policy.yaml")
    add_workflow(vocion, send(body="Hello"))
    start(vocion, "flow")
    assert not drafts(vocion.root) and len(vocion.json("reviews", "list")) == 1
    assert "Accepted policy.yaml" in vocion("apply").output


@pytest.mark.parametrize("target", ["../elsewhere", ".hidden", "skills/summarize-ticket"])
def test_nothing_is_written_through_a_link(vocion, first, target):
    edit(vocion, "agents/support/system-prompt.md", "You", "We")
    folder, place = (vocion.root / DRAFTER).parent, vocion.root / target
    place.mkdir(exist_ok=True)
    folder.rename(vocion.root.parent / "moved")
    folder.symlink_to(place)
    before = {each: each.read_bytes() for each in place.iterdir()}
    assert "Remove the link" in vocion("versions", "restore", first, "--yes", code=2).stderr
    assert {each: each.read_bytes() for each in place.iterdir()} == before
    assert "We" in text(vocion, "agents/support/system-prompt.md")


async def test_typing_and_a_save_after_the_question_are_not_lost(vocion, engine):
    first = engine.workspace.version
    edit(vocion, DRAFTER, OLD, NEW)
    opened = await OpenFile.open(engine, DRAFTER)
    opened.text += "Typed."
    await opened.keep()
    shown = await restoring.plan(engine, first)
    edit(vocion, DRAFTER, NEW, "Saved meanwhile")
    with pytest.raises(Stale):
        await restoring.restore(engine, shown)
    remarks = await restoring.restore(engine, await restoring.plan(engine, first))
    assert remarks == [f"Your unsaved typing in {DRAFTER} is kept."]
    assert (await OpenFile.open(engine, DRAFTER)).text == opened.text


@pytest.fixture
def one(vocion):
    fill(vocion, 1)
    return vocion


async def test_the_console_names_and_restores_and_the_draft_follows(one):
    async with console(one.root) as ui:
        edit(one, DRAFTER, OLD, NEW)
        await ui.until(lambda: NEW in ui.main.item.revisions[-1].draft)
        await ui.press("V", "j", "n", *"starter", "enter")
        await ui.see("starter")
        later = one.write("knowledge/later.md", "# Later\n\nWe open at nine.\n")
        orders = one.write("knowledge/orders.md", "# Orders\n\nThey ship daily.\n")
        await ui.press("R")
        await ui.see(f"{DRAFTER}: changed", "Later knowledge is kept")
        await ui.press("y")
        await ui.see("Restored version")
        await ui.until(lambda: OLD in ui.main.item.revisions[-1].draft)
        assert "They ship daily" in orders.read_text("utf-8")
        await ui.press("r")
        await ui.see("knowledge/orders.md: changed")
        await ui.press("y")
        await ui.until(lambda: "They ship daily" not in orders.read_text("utf-8"))
        assert later.exists()
