"""Shorthand for changing the starter's agent and reading what it did."""

import asyncio

import yaml

from engine.service.lifecycle import open_engine

DRAFTER = "skills/draft-reply/SKILL.md"
SUMMARISER = "skills/summarize-ticket/SKILL.md"
BOTH = ["summarize_ticket", "draft_reply"]
TOPICS = {"topic": {"billing": ["charge*", "refund", "invoice"], "shipping": "parcel", "other": []}}


def decision(*operations, outcome="support-reply", reason=""):
    return {"operations": list(operations), "outcome": outcome, "reason": reason}


def edit(vocion, path, old, new):
    text = (vocion.root / path).read_text("utf-8")
    assert old in text
    vocion.write(path, text.replace(old, new))


def undeclare(vocion):
    """Make the starter's skills what they were in version 0.1.0."""
    edit(vocion, SUMMARISER, "reads: [ticket, history]\ngives: summary\n", "")
    edit(vocion, DRAFTER, "reads: [summary, passages]\ngives: reply\n", "")


def wire(vocion, **keys):
    path = "agents/support/agent.yaml"
    agent = yaml.safe_load((vocion.root / path).read_bytes())
    vocion.write(path, yaml.safe_dump(agent | keys))


def add_agent(vocion, slug, **keys):
    agent = {"slug": slug, "name": slug, "systemPrompt": f"You are {slug}."}
    vocion.write(f"agents/{slug}.yaml", yaml.safe_dump(agent | keys))


def add_skill(vocion, slug, template=None, **keys):
    head = yaml.safe_dump({"slug": slug, "name": slug, "description": slug} | keys, sort_keys=False)
    block = f"\n```template\n{template}\n```\n" if template else ""
    vocion.write(f"skills/{slug}/SKILL.md", f"---\n{head}---\nDo {slug}.\n{block}")


def add_source(vocion, slug, text):
    source = {"slug": slug, "name": slug, "kind": "local-files", "config": {"directory": slug}}
    vocion.write(f"sources/{slug}.yaml", yaml.safe_dump(source))
    vocion.write(f"{slug}/page.md", text)


def shown(vocion, review_id=1):
    return vocion.json("reviews", "show", review_id)


def refresh(vocion, model):
    """Redraft as a save does, from the cache where it can."""

    async def work():
        async with open_engine(vocion.root, model=model) as engine:
            await engine.drafter.redraft(1, fresh=False)

    asyncio.run(work())


def type_in(vocion, **fields):
    async def work():
        async with open_engine(vocion.root) as engine:
            editor = await engine.editors.open(1)
            editor.type(editor.values | fields)
            await editor.close()

    asyncio.run(work())


def calls(review):
    return [(span["name"], span["cached"]) for span in review["trace"] if span["kind"] == "model"]


def kinds(review):
    return [flag["kind"] for flag in review["flags"]]


def ticket(vocion):
    (only,) = vocion.json("tickets", "list")
    return only
