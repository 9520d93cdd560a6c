import asyncio
import threading

import pytest

from engine.domain.trace import Trace
from engine.service import worker
from tests.fake_model import MODEL, Reply
from vocion_tui.console.pages.trace import nodes

SKILL = "skills/draft-reply/SKILL.md"
BLOCK = "\npolicies:\n  - {match: gmail.send, action: block}\n"


async def test_a_save_redrafts_the_selected_draft_and_one_key_the_rest(office):
    await office.tickets("Ann", "Bob", "Cy")
    async with office.open() as ui:
        office.replace(SKILL, "Thanks for", "Thank you for")
        await ui.see("before → after", "[-Thanks-]{+Thank you+}", "2 stale drafts", "↻ stale")
        await ui.press("U")
        await ui.see("Redraft 2 stale drafts?", "2 model calls, free")
        await ui.press("y")
        await ui.see("Redrafted 2 of 2")
        await ui.until(lambda: "↻" not in ui.text)
    assert "Thank you for" in (await office.json("reviews", "show", 3))["body"]


async def test_a_broken_save_names_file_and_line_and_keeps_the_draft(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        office.replace(SKILL, "name: Draft reply", "name: [Draft")
        await ui.see(f"{SKILL}:", "last good version stays live", "Hi Ann")
        await ui.press("!")
        await ui.see("Problems", f"{SKILL}:")
        await ui.press("escape")
        office.replace(SKILL, "name: [Draft", "name: Draft reply")
        await ui.until(lambda: "last good" not in ui.text)
        office.replace(SKILL, "Be warm", "Be curt")
        await ui.see("only a language model reads instructions")


async def test_a_key_reloads_when_the_watcher_hears_nothing(office, monkeypatch):
    async def deaf(root):
        yield
        await asyncio.Event().wait()

    monkeypatch.setattr(worker, "watch", deaf)
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.read()
        before = ui.app.engine.workspace.version[:7]
        await ui.see(f"version {before}")
        office.replace(SKILL, "Thanks", "Tanksh")
        await ui.press("ctrl+r")
        await ui.see("{+Tanksh+}")
        assert f"version {before}" not in ui.lines[0]


async def test_the_skill_is_edited_beside_its_draft(office):
    office.write(SKILL, (office.root / SKILL).read_bytes().replace(b"\n", b"\r\n"))
    await office.tickets("Ann")
    async with office.open(size=(80, 24)) as ui:
        await ui.press("f", *"Oh. ", "ctrl+s")
        await ui.see("{+Oh. +}Hi Ann", pane="reply")
        saved = (office.root / SKILL).read_bytes()
        assert b"```template\r\nOh. Hi" in saved
        office.write(SKILL, saved + b"Elsewhere.\r\n")
        await ui.press("x", "escape")
        await ui.see("Another program has changed this file")
        await ui.press("down", "down", "enter", "escape")
        await ui.see("Queue")
    assert (office.root / SKILL).read_bytes().endswith(b"Elsewhere.\r\n")


async def test_typing_in_a_skill_outlives_the_console_and_can_be_discarded(office):
    await office.tickets("Ann")
    before = (office.root / SKILL).read_bytes()
    async with office.open() as ui:
        await ui.press("f", *"Oh. ")
        await ui.read()
    async with office.open() as ui:
        await ui.press("f")
        await ui.see("what you typed last time", "Oh. Hi")
        await ui.press("ctrl+r", "y")
        await ui.read()
        await ui.press("f")
        await ui.see("```template")
        assert "Oh. Hi" not in ui.text
    assert (office.root / SKILL).read_bytes() == before


async def test_a_half_typed_template_costs_no_call_and_says_so_on_any_screen(office, fake_model):
    office.replace(SKILL, "## Only for builtin", "")
    await office.tickets("Ann", model=MODEL)
    async with office.open(model=MODEL) as ui:
        for number, key in enumerate("?w"):
            await ui.press(key)
            office.replace(SKILL, "Thanks for", f"{{{{#open{number}}}}}Thanks for")
            await ui.until(lambda: any(f"Not redrafted: {SKILL}:" in row for row in ui.lines[-4:]))
            assert not ui.app._notifications
            await ui.press("escape")
        await ui.see("1 stale draft")
        await ui.press("U")
        assert "Redraft 1" not in ui.text
    assert len(fake_model.requests) == 3


async def test_one_key_retries_all_that_failed(office, fake_model):
    fake_model.script = lambda asked: "nonsense" if asked.schema else None
    for name in "ab":
        office.write(f"inbox/{name}.eml", f"From: {name}@example.com\n\nWhere is my order?\n")
    async with office.open(model=MODEL) as ui:
        await ui.see("Nothing waits, but Attention has 2", pane="queue")
        fake_model.script = lambda asked: None
        await ui.press("B")
        await ui.see("Brought back 2 failed tickets", "Waiting 2", "Creates a DRAFT")


def test_the_trace_counts_an_agents_own_calls_and_ticks_only_what_ran():
    trace = Trace("v")
    with trace.span("agent", "lead"):
        with trace.span("agent", "helper"), trace.span("model", "decide"):
            pass
        for state in ("held", "refused", "done"):
            with trace.span("tool", state) as span:
                span.detail["state"] = state
        with trace.span("model", "answer"):
            pass
    found = {node.label.plain: node for node in nodes(trace.spans)}
    assert [found[name].notes[-1].plain for name in ("lead", "helper")] == ["2 calls", "1 call"]
    assert [found[name].mark.plain for name in ("held", "refused", "done")] == ["●", "✗", "✓"]


@pytest.fixture
def slow(fake_model):
    """The drafter stops after one word while its instructions say so."""
    hold = threading.Event()

    def script(asked):
        if "Be slow" in asked.prompt:
            return Reply("Streaming words.", hold=hold)
        return "Quick words." if "Be quick" in asked.prompt else None

    fake_model.script = script
    return fake_model


async def test_text_streams_in_and_a_newer_save_cancels_it(office, slow):
    await office.tickets("Ann", model=MODEL)
    async with office.open(model=MODEL) as ui:
        office.replace(SKILL, "Be warm", "Be slow")
        await ui.see("Writing: draft_reply", "Streaming")
        await ui.see("● draft_reply", pane="trace")
        await ui.approve()
        await ui.see("not on screen")
        office.replace(SKILL, "Be slow", "Be quick")
        await ui.see("before → after", "Quick words")
        await ui.until(slow.requests[3].hung_up.is_set)
        assert len(slow.requests) == 5
        office.replace(SKILL, "Be quick", "Be warm")
        await ui.see("3/3")
        assert len(slow.requests) == 5


async def test_a_failed_ticket_says_why_and_is_retried(office, fake_model):
    fake_model.script = lambda asked: "nonsense" if asked.schema else None
    office.write("inbox/a.eml", "From: jo@example.com\nSubject: Hello\n\nWhere is my order?\n")
    async with office.open(model=MODEL) as ui:
        await ui.see("Attention 1")
        await ui.press("]")
        await ui.see("No draft", "answers by hand", pane="reply")
        await ui.press("4", "j", "enter", "]")
        await ui.see("nonsense")
        fake_model.script = lambda asked: None
        await ui.press("escape", "b", "[")
        await ui.see("Creates a DRAFT to jo@example.com")


async def test_a_policy_change_waits_as_a_diff_and_blocks_at_once(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.see("hold", "risk", pane="trace")
        office.write("policy.yaml", (office.root / "policy.yaml").read_text() + BLOCK)
        await ui.see("A change to policy.yaml waits", "Blocked")
        await ui.approve()
        await ui.see("is blocked")
        await ui.press("P")
        await ui.see("+ policies:", "hold → block")
        await ui.press("y")
        await ui.until(lambda: "waits for you" not in ui.text)
        office.replace("policy.yaml", BLOCK, "")
        await ui.see("waits for you", "Blocked")
        await office.cli("apply")
        await ui.until(lambda: "Blocked" not in ui.text and "waits for you" not in ui.text)
    assert await office.states() == ["pending"]


async def test_the_trace_opens_the_prompt_and_the_skill_as_it_was(office):
    await office.tickets("Ann", "Bob")
    office.replace(SKILL, "Thanks for", "Cheers for")
    async with office.open() as ui:
        await ui.press("4", "space")
        assert "decide" not in ui.pane("trace")
        await ui.press("space", *"jjjj", "enter")
        await ui.see("draft_reply", "Prompt", "Ann")
        await ui.press("]")
        await ui.see("Hi Ann,")
        await ui.press("]")
        await ui.see("slug: draft_reply", "Thanks for")
