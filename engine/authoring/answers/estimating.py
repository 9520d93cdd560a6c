"""How many of the last tickets the answers could have answered."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, islice, zip_longest

from engine.agents.job import Toolkit
from engine.authoring.answers import history, saved, statements
from engine.authoring.answers.history import MAX_QUESTION
from engine.authoring.answers.meanings import Meanings
from engine.authoring.answers.proposals import quietly
from engine.domain.answer import Example
from engine.domain.proposal import Estimate
from engine.knowledge import trouble
from engine.knowledge.matching import Matcher
from engine.language import letters
from engine.models.search.encoders import Encoder, WordEncoder
from engine.store import examples, exchanges, proposals
from engine.store.rows import Db

TICKETS = 100
FOLDS = 5  # The tickets are left out of the examples in so many parts, one part at a time.
FEW_EXAMPLES = 200  # With no more than these each one counts, so tickets are left out singly.
MAX_EXAMPLES = 1_500


async def estimate(toolkit: Toolkit) -> Estimate | None:
    """None unless there are both examples and tickets that got a reply."""
    store, workspace = toolkit.context.store, toolkit.context.workspace
    answers = saved.answers(workspace)
    asked, known, given = await store.read(_read, answers)
    if not (asked and known):
        return None
    ids = {*asked, *(each.ticket_id for each in known)}
    past = await store.read(lambda db: [e for id in ids for e in exchanges.of_ticket(db, id)])
    replies = await asyncio.to_thread(history.read, past, statements.template_of(workspace))
    # As in a search, an answer's own text is one more way of asking for it.
    own = [Example(each.id, "", f"{each.title}\n{each.text}") for each in answers.values()]
    texts = [*asked.values(), *(each.question for each in known + own)]
    by_ticket = history.texts_by_ticket(replies)
    meanings = await Meanings.of(store, toolkit.knowledge.model, by_ticket, quietly)
    if meanings is None:
        encoder: Encoder = await asyncio.to_thread(WordEncoder, texts)
    else:
        await meanings.add([*texts, *trouble.REPORTS, *trouble.ENQUIRIES])
        encoder = meanings
    return await asyncio.to_thread(_measure, encoder, asked, known, own, given)


def _read(
    db: Db, answers: Collection[str]
) -> tuple[dict[str, str], list[Example], set[tuple[str, str]]]:
    """The last tickets' questions, the examples, and which answer each real reply gave."""
    last = {each.ticket_id: each for each in exchanges.newest(db, 3 * TICKETS)}
    asked = {
        id: letters.question(each.subject, each.question)[:MAX_QUESTION]
        for id, each in islice(last.items(), TICKETS)
    }
    merged, groups = proposals.settled(db), proposals.groups(db)
    given = {(merged.get(id, id), each.ticket_id) for id in groups for each in groups[id]}
    by_answer = defaultdict[str, list[Example]](list)
    for each in reversed(examples.listing(db)):
        if each.answer in answers:
            short = Example(each.answer, each.ticket_id, each.question[:MAX_QUESTION], each.fits)
            by_answer[each.answer].append(short)
            given.update([(each.answer, each.ticket_id)] * each.fits)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_answer.values())))
    return asked, list(islice(in_turn, MAX_EXAMPLES)), given


def _measure(
    encoder: Encoder,
    asked: Mapping[str, str],
    known: list[Example],
    own: list[Example],
    given: Collection[tuple[str, str]],
) -> Estimate:
    both, answered, mistaken = known + own, 0, 0
    vectors = encoder.encode([each.question for each in both])
    folds = FOLDS if len(known) > FEW_EXAMPLES else len(asked)
    for fold in range(folds):
        left_out = list(asked)[fold::folds]
        taught = {each.answer for each in known if each.ticket_id not in left_out}
        rows = [n for n, e in enumerate(both) if e.answer in taught and e.ticket_id not in left_out]
        if rows and left_out:
            matcher = Matcher(encoder, [both[row] for row in rows], vectors[rows])
            matches = zip(left_out, matcher.match([asked[id] for id in left_out]), strict=True)
            results = [(match.answer, id) in given for id, match in matches if match.is_sure]
            answered, mistaken = answered + sum(results), mistaken + results.count(False)
    return Estimate(len(asked), answered, mistaken)
