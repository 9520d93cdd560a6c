"""What a decision teaches: another way of asking for an answer, or a way that is not."""

from engine.domain.answer import Example
from engine.domain.knowledge import Passage
from engine.domain.review import Review
from engine.domain.run import RunKind
from engine.language import letters
from engine.language.words import telling
from engine.store import examples, passages, reviews, runs
from engine.store.rows import Db

USED = 0.7  # A reply uses an answer if it holds this share of the answer's words,
DROPPED = 0.3  # and an edit has dropped one if less than this share is left.


def teach(db: Db, review: Review, *, approved: bool) -> None:
    """An answer that the reviewer inserted counts as much as one that the agent chose."""
    if not (answers := passages.answers(db)):
        return
    plan = runs.get(db, review.run_id).plan
    if not (plan.kind is RunKind.WORKFLOW and plan.ticket_id):
        return
    shown = reviews.revision(db, review.id)
    drafted, final = set(telling(shown.draft)), set(telling(shown.body))
    given = {each.answer for each in plan.passages}
    # A follow-up's subject is the old question.
    subject = plan.input["ticket_subject"] if plan.turn == 1 else ""
    question, taught = letters.question(subject, plan.input["ticket_body"]), []
    for each in answers:
        was_drafted = each.answer in given and _share(each, drafted) >= USED
        if approved and _share(each, final) >= USED:
            taught.append(Example(each.answer, plan.ticket_id, question))
        elif was_drafted and (not approved or _share(each, final) < DROPPED):
            taught.append(Example(each.answer, plan.ticket_id, question, fits=False))
    examples.add(db, taught, review.id)


def _share(answer: Passage, reply: set[str]) -> float:
    own = set(telling(answer.text))
    return len(own & reply) / max(2, len(own))
