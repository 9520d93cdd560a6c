"""The console's lists, and the item behind each row. `domain/item.py` says what a key is."""

from collections.abc import Iterable

from engine.domain.item import Item
from engine.store import items as stored_items
from engine.store import messages, queue
from engine.store.rows import Db
from engine.views.reader import view

keys = view(queue.keys)
counts = view(queue.counts)
label_counts = view(queue.label_counts)
rows = view(queue.rows)
relatives = view(queue.relatives)
stale = view(queue.stale)
item = view(stored_items.find)
original = view(messages.original)


@view
def items(db: Db, wanted: Iterable[str]) -> list[Item]:
    """The items of those keys that still exist, in the same order."""
    return [found for key in wanted if (found := stored_items.find(db, key))]
