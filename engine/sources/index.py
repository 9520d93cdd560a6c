"""Writing documents, and the passages by which a search finds them."""

from collections.abc import Iterable, Iterator

from engine.domain.knowledge import Document
from engine.domain.source import SyncPass
from engine.language.words import UNSPACED, pairs
from engine.sources.passages import MAX_HEADING_CHARS, split
from engine.store import documents, passages
from engine.store.passages import NewPassage
from engine.store.rows import Db
from engine.text import fold, valid


def put(db: Db, now: SyncPass, found: Iterable[tuple[str, Document]]) -> int:
    """Add or replace documents, each with its origin. Returns how many have changed."""
    changed = {row: each for origin, each in found if (row := documents.put(db, now, origin, each))}
    if changed:
        passages.remove(db, list(changed))
        new = [each for row, document in changed.items() for each in _passages(row, document)]
        passages.add(db, now.source_id, new)
    return len(changed)


def _passages(row: int, document: Document) -> Iterator[NewPassage]:
    title = valid(document.title)[:MAX_HEADING_CHARS]
    for headings, text in list(split(valid(document.text))) or [((), title)]:
        heading = headings[-1] if headings else title
        context = " ".join(each for each in dict.fromkeys((title, *headings)) if each != heading)
        yield NewPassage(row, heading, text, tuple(map(indexed, (heading, context, text))))


def indexed(text: str) -> str:
    """Text as FTS5 should see it. FTS5 itself splits words, drops accents and stems English."""
    if text.isascii():
        return text
    # Single characters are indexed beside the pairs, for words that are one character long.
    return UNSPACED.sub(lambda run: f" {' '.join([*pairs(run[0]), *run[0]])} ", fold(text))
