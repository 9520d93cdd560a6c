"""What a save costs: which drafts go stale, and which calls are made again."""

import asyncio

import pytest

from engine.agents.job import Job
from engine.agents.reply import NoReply, draft_reply
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace
from engine.service.lifecycle import reload
from tests.agents.starter import BOTH, DRAFTER, calls, edit, shown, wire
from tests.fake_model import MODEL
from tests.support import bodies, mail, take

PROSE = (DRAFTER, "Be warm", "Be cool")
BLOCK = (DRAFTER, "Best regards", "Yours")
HOLD = ("knowledge/billing.md", "temporary hold", "pending entry")


def stale(vocion):
    vocion("work", "--once")
    return [shown(vocion, review_id)["stale"] for review_id in (1, 2)]


def take_two(vocion):
    take(vocion, mail("I was charged twice.", Subject="Bill"))
    take(vocion, mail("Do you sell gift vouchers?", Subject="Gifts", Message_ID="<b@example.com>"))


@pytest.mark.parametrize(
    ("change", "marks"),
    [
        (BLOCK, [True, True]),
        (PROSE, [False, False]),
        (HOLD, [True, False]),
        (("knowledge/account.md", "## Change my email address", "## Gift vouchers"), [False, True]),
        (("knowledge/returns.md", "30 days", "60 days"), [False, False]),
        (("workspace.yaml", 'signature: "Acme', 'signature: "Apex'), [True, True]),
        (("workspace.yaml", "model: builtin", f"model: {MODEL}"), [True, True]),
        (("workspace.yaml", "dailyBudget: 5", "dailyBudget: 6"), [False, False]),
        (("workflows/support-reply/workflow.yaml", "subject: '", "subject: 'A "), [True, True]),
    ],
)
def test_a_save_marks_what_it_affects_and_reverting_clears_it(vocion, change, marks):
    take_two(vocion)
    path, old, new = change
    edit(vocion, path, old, new)
    assert stale(vocion) == stale(vocion) == marks
    edit(vocion, path, new, old)
    assert stale(vocion) == [False, False]


def test_an_undone_redraft_is_the_agents_own_draft_again(vocion):
    take_two(vocion)
    first = shown(vocion)
    assert "no earlier draft" in vocion("reviews", "redraft", 1, "--undo", code=1).stderr
    edit(vocion, *BLOCK)
    vocion("reviews", "redraft", 1)
    assert "Yours" in shown(vocion)["body"]

    vocion("reviews", "redraft", 1, "--undo")
    back = shown(vocion)
    assert (back["body"], back["workspaceVersion"]) == (first["body"], first["workspaceVersion"])
    assert back["stale"] and not back["edit"]
    edit(vocion, DRAFTER, "Yours", "Best regards")
    assert stale(vocion) == [False, False]

    edit(vocion, DRAFTER, "Best regards", "Cheers")
    vocion("reviews", "redraft", 1)
    assert "Cheers" in shown(vocion)["body"]
    vocion("reviews", "redraft", 1, "--undo")
    vocion("reviews", "approve", 1, "--hash", shown(vocion)["hash"])
    assert bodies(vocion.root) == [first["body"]]
    assert vocion.json("stats")["outcomes"] == {"unedited": 1, "edited": 0, "rejected": 0}


def test_prose_matters_to_a_language_model(vocion, fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    take_two(vocion)
    edit(vocion, *BLOCK)
    assert stale(vocion) == [False, False]
    edit(vocion, *PROSE)
    assert stale(vocion) == [True, True]


@pytest.mark.parametrize("model", ["builtin", MODEL])
async def test_one_call_after_an_edit_and_none_after_reverting(vocion, engine, fake_model, model):
    engine.model = model
    vocion.write("inbox/a.eml", mail())
    await asyncio.to_thread(vocion, "--model", model, "work", "--once")

    async def made(path, old, new):
        edit(vocion, path, old, new)
        await reload(engine)
        await engine.staleness.mark()
        await engine.drafter.redraft(1, fresh=False)
        return [
            name for name, cached in calls(await asyncio.to_thread(shown, vocion)) if not cached
        ]

    _, old, new = BLOCK if model == "builtin" else PROSE
    assert await made(DRAFTER, old, new) == ["draft_reply"]
    assert await made(DRAFTER, new, old) == []


async def test_a_redraft_is_estimated_from_what_changed(vocion, engine):
    await asyncio.to_thread(take_two, vocion)
    edit(vocion, *BLOCK)
    await reload(engine)
    await engine.staleness.mark()
    assert await engine.staleness.estimate([1, 2]) == (2, 0)
    engine.model = MODEL
    assert await engine.staleness.estimate([1, 2]) == (6, None)


@pytest.mark.parametrize(
    ("change", "prose"),
    [
        (PROSE, True),
        (("agents/support/system-prompt.md", "small", "big"), True),
        (BLOCK, False),
        (HOLD, False),
        (("agents/support/agent.yaml", "[knowledge]", "[]"), False),
    ],
)
async def test_an_edit_to_prose_alone_is_told_apart(vocion, engine, change, prose):
    before = engine.workspace
    edit(vocion, *change)
    await reload(engine)
    await engine.staleness.mark()
    assert engine.staleness.is_ignored(before) is prose


async def test_an_earlier_version_drafts_from_its_own_files(vocion, engine):
    before, asked = engine.workspace, Ticket("T-1", "support", "Bill", "I was charged twice.")
    edit(vocion, *HOLD)
    edit(vocion, *BLOCK)
    await reload(engine)
    await engine.staleness.mark()
    old, new = [
        (
            await draft_reply(Job(engine.toolkit, version, Trace(version.version), dry=True), asked)
        ).body
        for version in (before, engine.workspace)
    ]
    assert "temporary hold" in old and "Best regards" in old
    assert "pending entry" in new and "Yours" in new


async def test_a_dry_draft_takes_overrides_and_starts_nothing(vocion, engine, fake_model):
    wire(vocion, tools=["gmail.send"])
    await reload(engine)
    await engine.staleness.mark()
    asked, trace = Ticket("T-1", "support", "Bill", "Help."), Trace("")
    options = {"dry": True, "model": MODEL, "temperature": 0.5, "seed": 7}
    await draft_reply(Job(engine.toolkit, engine.workspace, trace, **options), asked)
    assert {(r.body["temperature"], r.body["seed"]) for r in fake_model.requests} == {(0.5, 7)}
    inputs = {span.name: span.detail["inputs"] for span in trace.spans if "file" in span.detail}
    assert (list(inputs), inputs["summarize_ticket"]["message"]) == (BOTH, "Help.")
    assert await asyncio.to_thread(vocion.json, "reviews", "list", "--state", "all") == []


async def test_the_starters_evals_hold_under_builtin(engine):
    for case in engine.workspace.evals["support"].items:
        asked = Ticket("T-1", "support", "", case.input)
        reply = await draft_reply(Job(engine.toolkit, engine.workspace, Trace(""), dry=True), asked)
        assert isinstance(reply, NoReply) == bool(case.no_reply), case.name
        body = "" if case.no_reply else reply.body
        assert all(text in body for text in case.mentions), case.name
        assert not any(text in body for text in case.does_not_mention), case.name
