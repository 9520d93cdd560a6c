"""Answers and passages that a reviewer can put into a reply. Nobody's mail is among them."""

import re
from collections import Counter
from collections.abc import Iterable

from engine.agents import wiring
from engine.agents.retrieval import MAX_QUERY
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.flags import relevance
from engine.knowledge.ranking import merge
from engine.language import letters
from engine.language.sentences import sentences
from engine.service.engine import Engine
from engine.store import passages
from engine.store.rows import Db

FOUND = 10  # The passages that one search gives.

_LAST_WORD = re.compile(r"\b[^\W_]{2,}$")


async def at_hand(engine: Engine, item: Item) -> list[Passage]:
    """The draft's near misses, and then every answer. This needs no search."""
    near = item.run.plan.suggestions if item.run else []
    agent = wiring.handler(engine.workspace, item.ticket)
    own = (each for each in await engine.knowledge.answers() if wiring.reaches(agent, each.source))
    return distinct([*near, *sorted(own, key=lambda each: each.title.casefold())])


async def search(engine: Engine, item: Item, words: str = "") -> list[Passage]:
    """The best in the sources of the ticket's agent: for these words, or else for the ticket."""
    assert item.ticket
    ticket, workspace = item.ticket, engine.workspace
    agent = wiring.handler(workspace, ticket)
    sources = [slug for slug in workspace.sources if wiring.reaches(agent, slug)]
    words = await engine.store.read(_completed, words, sources)
    query = (words or letters.question(ticket.subject, ticket.body))[:MAX_QUERY]
    rankings = await engine.knowledge.search_for_agent(
        workspace, agent, query, for_ticket=True, objects=False
    )
    return [hit.passage for hit in merge(rankings, FOUND) if not hit.correspondence]


def _completed(db: Db, typed: str, sources: list[str]) -> str:
    """Search knows only whole words, so a half-typed last one becomes the commonest that fits."""
    if not (begun := _LAST_WORD.search(typed)):
        return typed
    best = passages.by_id(db, passages.search(db, f'"{begun[0]}"*', sources, FOUND)).values()
    text = " ".join(f"{each.title} {each.text}" for each in best).lower()
    counts = Counter[str](re.findall(rf"\b{begun[0].lower()}\w*", text))
    if not counts or begun[0].lower() in counts:
        return typed
    return typed[: begun.start()] + counts.most_common(1)[0][0]


def holding(among: Iterable[Passage], words: str) -> list[Passage]:
    """Those that hold each of the words, even half-typed. A match in the title comes first."""
    wanted = words.casefold().split()

    def holds(text: str) -> bool:
        return all(word in text.casefold() for word in wanted)

    found = (each for each in among if holds(f"{each.title} {each.text}"))
    return sorted(found, key=lambda each: not holds(each.title))


def distinct(among: Iterable[Passage]) -> list[Passage]:
    firsts: dict[str, Passage] = {}
    for each in among:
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
    for sentence in relevance.put_off(sentences(body)):
        before, found, after = body.partition(sentence)
        rest_of_line, line_break, below = after.partition("\n")
        if found and found + rest_of_line in shown.draft:
            return before + text + line_break + below
    closing = letters.parts(body).closing.partition("\n")[0]
    end = max(0, body.rfind(f"\n{closing}")) if closing else 0
    above, below = (body[:end], body[end:]) if end else (body, "")
    return "\n\n".join(filter(None, (above.rstrip(), text, below.lstrip("\n"))))
