"""Writing documents, and the passages by which a search finds them."""

from collections.abc import Iterable, Iterator

from engine.domain.answer import answer_id
from engine.domain.knowledge import Document
from engine.domain.source import SyncPass
from engine.language.words import UNSPACED, pairs
from engine.sources.passages import MAX_HEADING_CHARS, split
from engine.store import documents, passages, vectors
from engine.store.passages import NewPassage
from engine.store.rows import Db
from engine.store.vectors import Text
from engine.text import fold, valid


def put(db: Db, now: SyncPass, found: Iterable[tuple[str, Document]]) -> int:
    """Add or replace documents, each with its origin. Returns how many have changed."""
    changed = {row: each for origin, each in found if (row := documents.put(db, now, origin, each))}
    if changed:
        kept = vectors.of_documents(db, list(changed))  # An unchanged passage is not encoded again.
        passages.remove(db, list(changed))
        passages.mark_answers(db, {row: id for row, d in changed.items() if (id := answer_id(d))})
        new = [each for row, document in changed.items() for each in _passages(row, document)]
        added = passages.add(db, now.source_id, new)
        texts = ((id, Text(each.title, each.text)) for id, each in added.items())
        vectors.put(db, ((id, text, kept[text]) for id, text in texts if text in kept))
    return len(changed)


def _passages(row: int, document: Document) -> Iterator[NewPassage]:
    title, pieces = valid(document.title)[:MAX_HEADING_CHARS], list(split(valid(document.text)))
    if pieces and answer_id(document):  # An answer is given whole, however long it is.
        pieces = [(pieces[0][0], "\n\n".join(text for _, text in pieces))]
    for headings, text in pieces or [((), title)]:
        heading = headings[-1] if headings else title
        context = " ".join(each for each in dict.fromkeys((title, *headings)) if each != heading)
        yield NewPassage(row, heading, text, tuple(map(indexed, (heading, context, text))))


def indexed(text: str) -> str:
    """Text as FTS5 should see it. FTS5 itself splits words, drops accents and stems English."""
    if text.isascii():
        return text
    # Single characters are indexed beside the pairs, for words that are one character long.
    return UNSPACED.sub(lambda run: f" {' '.join([*pairs(run[0]), *run[0]])} ", fold(text))
