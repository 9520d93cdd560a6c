"""Answers and passages that a reviewer can put into a reply. Nobody's mail is among them."""

from collections.abc import Iterable

from engine.agents import wiring
from engine.agents.retrieval import MAX_QUERY
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.flags import fit
from engine.knowledge.ranking import merge
from engine.language import letters
from engine.language.sentences import sentences
from engine.service.engine import Engine

FOUND = 10  # The passages that one search gives.


async def at_hand(engine: Engine, item: Item) -> list[Passage]:
    """The draft's near misses, and then every answer. This needs no search."""
    near = item.run.plan.suggestions if item.run else []
    agent = wiring.working_agent(engine.workspace, item.ticket.agent if item.ticket else None)
    own = (each for each in await engine.knowledge.answers() if wiring.reaches(agent, each.source))
    return distinct([*near, *sorted(own, key=lambda each: each.title.casefold())])


async def search(engine: Engine, item: Item, words: str = "") -> list[Passage]:
    """The best in the sources of the ticket's agent: for these words, or else for the ticket."""
    assert item.ticket
    ticket, workspace = item.ticket, engine.workspace
    query = (words or letters.question(ticket.subject, ticket.body))[:MAX_QUERY]
    rankings = await engine.knowledge.search_for_agent(
        workspace,
        wiring.working_agent(workspace, ticket.agent),
        query,
        for_ticket=True,
        objects=False,
    )
    return [hit.passage for hit in merge(rankings, FOUND) if not hit.correspondence]


def holding(passages: Iterable[Passage], words: str) -> list[Passage]:
    """Those that hold each of the words, even half-typed. A match in the title comes first."""
    wanted = words.casefold().split()

    def holds(text: str) -> bool:
        return all(word in text.casefold() for word in wanted)

    found = (each for each in passages if holds(f"{each.title} {each.text}"))
    return sorted(found, key=lambda each: not holds(each.title))


def distinct(passages: Iterable[Passage]) -> list[Passage]:
    firsts: dict[str, Passage] = {}
    for each in passages:
        firsts.setdefault(each.text.strip(), each)
    return list(firsts.values())


def with_passage(item: Item, passage: Passage) -> str:
    """The reply with this in place of the agent's "I need to look into it", or else added to it.

    Nothing that the reviewer has typed is replaced.
    """
    shown, text = item.revisions[-1], passage.text.strip()
    body, used = shown.body, item.run.plan.passages if item.run else []
    if ends := [body.rindex(t) + len(t) for each in used if (t := each.text.strip()) in body]:
        return f"{body[: max(ends)]}\n\n{text}{body[max(ends) :]}"
    for sentence in fit.put_off(sentences(body)):
        before, found, after = body.partition(sentence)
        rest_of_line, line_break, below = after.partition("\n")
        if found and found + rest_of_line in shown.draft:
            return before + text + line_break + below
    closing = letters.parts(body).closing.partition("\n")[0]
    end = max(0, body.rfind(f"\n{closing}")) if closing else 0
    above, below = (body[:end], body[end:]) if end else (body, "")
    return "\n\n".join(filter(None, (above.rstrip(), text, below.lstrip("\n"))))
