"""Grouping like statements into facts, and facts that are told together into one answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, groupby, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.authoring.answers import linkage
from engine.authoring.answers.figures import disagree, figures, other_names
from engine.authoring.answers.history import History, Statement
from engine.authoring.answers.statements import subject
from engine.language.words import telling
from engine.models.search.encoders import Vectors, unit

CUSTOMERS = 3  # How many must have been told a thing before it is proposed.
SAME_QUESTION = 0.4  # Questions this alike are of one kind, even if nobody asks anything else.
MAIN_FACT_BONUS = 0.2  # A reply belongs rather to the group whose main fact it gives.
MORE_TO_THE_POINT = 0.15  # How much nearer to its question than chatter an answer is.
ONE_KIND = 0.85  # Questions of one kind are nearly as alike as those of a single fact.
ALIKE = 0.36  # The likeness from which another customer counts as told the same.
FIGURES = 10  # A cluster with more different ones than these is about several things.
FINER, FINEST = 0.07, 0.8  # The step by which a likeness is raised to split a cluster, and its end.
FEW = 10  # Replies.
SAMPLE = 40  # The newest statements of a fact, which are compared pair by pair.


class Tuning(NamedTuple):
    # How much each counts when two statements are compared. Together they make 1.
    meaning: float
    words: float
    question: float
    rest_of_reply: float
    # The likeness from which statements are one fact. What is left gets a second, looser try.
    same_fact: tuple[float, float]
    same_reply: float  # The same for whole replies, of which no sentence has found its like.
    same_answer: float  # The likeness from which two groups of replies are one answer.
    asked_for: float  # How much more alike a fact's questions must be than any two questions.


BY_MEANING = Tuning(0.35, 0.25, 0.25, 0.15, (0.5, 0.33), 0.3, 0.68, 0.08)
BY_WORDS = Tuning(0.0, 0.55, 0.25, 0.20, (0.33, 0.18), 0.25, 0.5, 0.02)
# When two groups are compared: their questions, their meaning and their words.
GROUP_WEIGHTS = (0.5, 0.25, 0.25)

Fact = list[Statement]  # The oldest comes first.
Group = list[Fact]  # The fact that most customers were told comes first.
Phrase = tuple[str, str]  # Two telling words in a row.


def groups(history: History, can_be_worded: Callable[[Group], object]) -> list[Group]:
    if not history.statements:
        return []
    tuning = BY_MEANING if history.space.by_meaning else BY_WORDS
    questions = mean_question(history)
    facts, left = list[Fact](), history.statements
    unasked, outdated = set[Statement](), set[Statement]()
    tries = [*((_singly, each) for each in tuning.same_fact), (_by_reply, tuning.same_reply)]
    for portion, threshold in tries:
        if portion is _by_reply:  # A footer would make all replies alike.
            left = [each for each in left if each not in unasked]
        for cluster in _by_subject(history, portion(left), tuning, threshold):
            for fact, is_outdated in _without_disagreement(history, cluster):
                if is_outdated:
                    outdated.update(fact)
                elif not _was_asked_for(history, fact, questions, tuning):
                    unasked.update(fact)
                elif can_be_worded([fact]):
                    facts.append(fact)
        taken = outdated.union(*facts)
        asked_once = {r for r in replies_of(facts) if not _asks_twice(history.replies[r].question)}
        left = [each for each in left if each not in taken and each.reply not in asked_once]
    spoken_for = unasked.union(outdated, *facts)
    found = _merged(history, _told_together(_without_chatter(history, facts)), tuning)
    return [_completed(history, each, spoken_for) for each in _merged_by_phrase(history, found)]


def asked_for(history: History, found: list[Group]) -> list[set[int]]:
    """Of each group's replies, those whose question it answers. One question has one answer."""
    best: dict[int, tuple[float, int]] = {}
    for at, group in enumerate(found):
        said = list({each.reply: each for fact in group for each in fact}.values())
        asked = history.space.meaning(history.questions(said))
        others = unit(asked.sum(axis=0) - asked)
        leads = replies_of(group[:1])
        for each, fit in zip(said, (asked * others).sum(axis=1), strict=True):
            score = float(fit) + MAIN_FACT_BONUS * (each.reply in leads)
            best[each.reply] = max(best.get(each.reply, (score, at)), (score, at))
    return [{r for r in replies_of(group) if best[r][1] == at} for at, group in enumerate(found)]


def _asks_twice(question: str) -> bool:
    return question.count("?") > 1 or bool(re.search(r"\b(?:and|or|also)\b", question, re.I))


def _singly(found: Fact) -> list[Fact]:
    return [[each] for each in found]


def _by_reply(found: Fact) -> list[Fact]:
    """One reply takes three sentences to say what another says in one."""
    return [list(said) for _, said in groupby(found, lambda each: each.reply)]


def _by_subject(
    history: History, found: list[Fact], tuning: Tuning, threshold: float
) -> Iterator[Fact]:
    """One sentence may give the price of many products, so its cluster is split more finely."""
    for cluster in _clusters(history, found, tuning, threshold):
        given = {frozenset(figures(each.text)) for each in cluster}
        if len(given) > FIGURES and threshold < FINEST:
            yield from _by_subject(history, _singly(sorted(cluster)), tuning, threshold + FINER)
        else:
            yield cluster


def _clusters(history: History, found: list[Fact], tuning: Tuning, threshold: float) -> list[Fact]:
    """Each of `found` is one or more statements of one reply, which stay together."""
    space = history.space

    def rows(points: Sequence[int]) -> Vectors:
        chosen = [found[at][0] for at in points]
        texts = [each.text for at in points for each in found[at]]
        sizes = np.array([len(found[at]) for at in points])

        def summed(vectors: Vectors) -> Vectors:
            if len(texts) == len(points):
                return vectors
            sums = np.add.reduceat(vectors, sizes.cumsum() - sizes)
            return np.asarray(sums / np.maximum(1, np.linalg.norm(sums, axis=1, keepdims=True)))

        parts = [
            tuning.words**0.5 * summed(space.words(texts)),
            tuning.question**0.5 * space.meaning(history.questions(chosen)),
            tuning.rest_of_reply**0.5 * history.wholes[[each.reply for each in chosen]],
        ]
        if tuning.meaning:
            parts.append(tuning.meaning**0.5 * summed(space.meaning(texts)))
        return np.hstack(parts, dtype=np.float32)

    clusters = linkage.clusters(len(found), rows, threshold)
    return [[s for at in each for s in found[at]] for each in clusters if len(each) >= CUSTOMERS]


def _echoed(history: History, these: Fact, among: Fact) -> Fact:
    """Those of these statements whose like is in another reply."""
    alike = history.space.alike([each.text for each in these], [each.text for each in among])
    is_other = np.array([e.reply for e in these])[:, None] != np.array([e.reply for e in among])
    return list(compress(these, (alike * is_other).max(axis=1) >= ALIKE))


def _completed(history: History, group: Group, spoken_for: set[Statement]) -> Group:
    """Add what else its replies have in common, though it was too little to make a fact."""
    newest = sorted(replies_of(group))[-SAMPLE:]
    said = [Statement(at, text) for at in newest for text in history.replies[at].statements]
    free = [each for each in said if each not in spoken_for]
    own = {each for fact in group for each in fact}
    more = free and _echoed(history, free, [*free, *(each for each in said if each in own)])
    return [*group, more] if more else group


def _without_disagreement(history: History, cluster: Fact) -> Iterator[tuple[Fact, bool]]:
    """Split off what gives another figure or names another thing, and say if it is outdated."""
    later: list[Statement] = []
    for _ in range(SAMPLE):
        if len(history.people(cluster)) < CUSTOMERS:
            return
        sample = cluster[-SAMPLE:]
        texts = [each.text for each in sample]
        likeness = history.space.alike(texts, texts).sum(axis=1)
        *_, lead = max(zip(map(bool, map(figures, texts)), likeness, sample, strict=True))
        apart = {t for t in {each.text for each in cluster} if _differ(lead.text, t)}
        fact = [each for each in cluster if each.text not in apart]
        cluster = [each for each in cluster if each.text in apart]
        if len(history.people(fact)) >= CUSTOMERS:
            yield fact, _is_outdated(history, fact, lead, [*later, *cluster])
            later += fact


def _differ(one: str, other: str) -> bool:
    return disagree(one, other) or other_names(one, other)


def _is_outdated(history: History, fact: Fact, lead: Statement, others: Fact) -> bool:
    """Whether several customers have been told otherwise since it was last said."""
    since = [each for each in others if each.reply > fact[-1].reply]
    # What all of its customers asked about and were told about, such as one product of several.
    about = frozenset.intersection(*(subject(each.text) for each in fact[-SAMPLE:]))
    about = about.intersection(*map(telling, history.questions(fact[-SAMPLE:])))
    same_subject = [
        each
        for each, question in zip(since, history.questions(since), strict=True)
        if about <= subject(each.text) | subject(question) and not other_names(lead.text, each.text)
    ]
    return len(history.people(same_subject)) >= CUSTOMERS


def mean_question(history: History) -> Vectors:
    """A handful of replies may all be on one subject, so their mean counts for less."""
    step = max(1, len(history.statements) // 1_000)
    mean = history.space.meaning(history.questions(history.statements[::step])).mean(axis=0)
    return np.asarray(mean * min(1, max(0, len(history.replies) - CUSTOMERS) / FEW))


def _was_asked_for(history: History, fact: Fact, usual: Vectors, tuning: Tuning) -> bool:
    """Small talk and footers follow any question. An answer follows questions of one kind."""
    sample = _one_a_reply(fact)
    asked = history.space.meaning(history.questions(sample))
    said = history.space.meaning([each.text for each in sample]).mean(axis=0)
    each_other = _among_themselves(asked)
    above_usual = max(each_other - usual @ usual, (asked.mean(axis=0) - usual) @ said)
    has_figure = bool(set.intersection(*(set(figures(each.text)) for each in sample)))
    # Small talk repeats no figure. A footer may, but it is in many replies.
    needed = tuning.asked_for / (4 if has_figure and len(sample) < FEW else 1)
    return bool(above_usual >= needed or each_other >= SAME_QUESTION)


def _one_a_reply(fact: Fact) -> Fact:
    return list({each.reply: each for each in fact[-SAMPLE:]}.values())


def _among_themselves(vectors: Vectors) -> float:
    """The mean similarity of any two."""
    pairs = vectors @ vectors.T
    return float(pairs.sum() - pairs.trace()) / max(1, len(vectors) * (len(vectors) - 1))


def _without_chatter(history: History, facts: list[Fact]) -> list[Fact]:
    """Chatter stands beside facts that are far more to the point, and answer unlike things."""
    scores, focus, best = list[float](), list[float](), dict[int, int]()
    for fact in facts:
        asked = history.space.meaning(history.questions(fact[-SAMPLE:]))
        said = history.space.meaning([each.text for each in fact[-SAMPLE:]])
        scores.append(float((asked * said).sum(axis=1).mean()))
        focus.append(_among_themselves(asked))
    for at in sorted(range(len(facts)), key=scores.__getitem__):
        best |= dict.fromkeys(replies_of([facts[at]]), at)

    def is_chatter(at: int) -> bool:
        replies, much_more = replies_of([facts[at]]), scores[at] + MORE_TO_THE_POINT
        beside = Counter(best[each] for each in replies if scores[best[each]] > much_more)
        if not beside.total() > len(replies) / 2 >= max(beside.values(), default=0):
            return False
        return focus[at] < ONE_KIND * fmean(focus[each] for each in beside.elements())

    return [fact for at, fact in enumerate(facts) if not is_chatter(at)]


def replies_of(group: Group) -> set[int]:
    return {each.reply for fact in group for each in fact}


def _told_together(facts: list[Fact]) -> list[Group]:
    """A fact that is nearly always told with a commoner one is a part of that one's answer."""
    found: list[Group] = []
    groups_of = defaultdict[int, list[int]](list)
    for fact in sorted(facts, key=lambda each: (-len(replies_of([each])), each)):
        replies = replies_of([fact])
        shared = Counter(group for reply in replies for group in groups_of[reply])
        at, count = (shared.most_common(1) or [(0, 0)])[0]
        if count <= len(replies) / 2:
            at = len(found)
            found.append([])
        found[at].append(fact)
        for reply in replies:
            groups_of[reply] += [at] * (at not in groups_of[reply])
    return found


def _merged(history: History, found: list[Group], tuning: Tuning) -> list[Group]:
    """Join two wordings of one answer. A group's mean shows a likeness that no pair does."""
    space = history.space

    def row(group: Group) -> Vectors:
        said = [each for fact in group for each in fact[-SAMPLE:]]
        texts = [each.text for each in said]
        parts = space.meaning(history.questions(said)), space.meaning(texts), space.words(texts)
        means = [unit(part.mean(axis=0)[None])[0] for part in parts]
        return np.hstack(
            [share**0.5 * mean for share, mean in zip(GROUP_WEIGHTS, means, strict=True)]
        )

    rows = np.array([row(each) for each in found], np.float32)
    merged = []
    for cluster in linkage.clusters(len(found), lambda at: rows[list(at)], tuning.same_answer):
        first, *others = (found[at] for at in cluster)
        for other in others:
            if joined := _joined(first, other):
                first = joined
            else:
                merged.append(other)
        merged.append(first)
    return merged


def _merged_by_phrase(history: History, found: list[Group]) -> list[Group]:
    """Two wordings may share only a phrase, such as a button's name, and their kind of question."""
    users = defaultdict[Phrase, dict[int, int]](Counter)  # By group, the replies that have it.
    for at, group in enumerate(found):
        for phrase, _ in {(p, s.reply) for fact in group for s in fact for p in _phrases(s.text)}:
            users[phrase][at] += 1
    left = dict(enumerate(found))
    for phrase, counts in sorted(each for each in users.items() if len(each[1]) == 2):
        if not all(at in left and n > len(replies_of(found[at])) / 2 for at, n in counts.items()):
            continue
        one, other = counts
        asked = [history.questions(_one_a_reply(found[at][0])) for at in counts]
        is_echo = any(phrase in _phrases(question) for each in asked for question in each)
        is_same = not is_echo and _are_one_kind(*map(history.space.meaning, asked))
        if is_same and (joined := _joined(left[one], left[other])):
            left[one] = joined
            del left[other]
    return list(left.values())


def _phrases(text: str) -> set[Phrase]:
    return set(pairwise(telling(text)))


def _are_one_kind(these: Vectors, those: Vectors) -> bool:
    own = (_among_themselves(these) + _among_themselves(those)) / 2
    return float((these @ those.T).mean()) >= ONE_KIND * own


def _joined(first: Group, other: Group) -> Group | None:
    """None if their main facts give other figures, or name other things."""
    if _differ(first[0][-1].text, other[0][-1].text):
        return None
    return [sorted(first[0] + other[0]), *first[1:], *other[1:]]
