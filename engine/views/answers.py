"""What there is to learn from the operator's replies."""

from typing import NamedTuple

from engine.store import exchanges, proposals
from engine.store.rows import Db
from engine.views.reader import view


class Waiting(NamedTuple):
    proposed: int  # Answers, as they were last worked out.
    unlearned: int  # Past threads, if answers have never been worked out.


@view
def waiting(db: Db) -> Waiting:
    return Waiting(proposals.count(db), 0 if proposals.stamp(db) else exchanges.count_past(db))
