"""Conversations with agents, as the console and the CLI show them."""

from contextlib import suppress

from engine.domain.chat import Citation, Turn
from engine.domain.review import ReviewState
from engine.errors import NotFound
from engine.store import chats, documents, reviews, traces
from engine.store.rows import Db
from engine.views.reader import view

conversations = view(chats.conversations)
turns = view(chats.turns)
turn = view(chats.turn)
spans = view(traces.spans)


@view
def citation(db: Db, turn_id: int, number: int) -> tuple[Citation, str | None]:
    """The passage as it was cited, and the text of its whole document if that still exists."""
    cited = {each.number: each for each in chats.turn(db, turn_id).citations}
    if number not in cited:
        numbers = ", ".join(map(str, cited)) or "nothing"
        raise NotFound(f"That answer has no citation [{number}]. It cites {numbers}.")
    document = documents.find(db, cited[number].source, cited[number].document)
    return cited[number], document.text if document else None


@view
def review_states(db: Db, conversation: list[Turn]) -> dict[int, ReviewState]:
    """The present state of each review that these turns opened, by its id."""
    states = {}
    for review_id in filter(None, (r.review_id for each in conversation for r in each.reports)):
        with suppress(NotFound):
            states[review_id] = reviews.get(db, review_id).state
    return states
