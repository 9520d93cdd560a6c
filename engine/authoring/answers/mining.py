"""From past replies to proposed answers, proposed changes, and examples for accepted answers."""

import asyncio
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.agents.wiring import reaches
from engine.authoring.answers import grouping, history, saved
from engine.authoring.answers.comparing import Comparer, Contradiction, nearest
from engine.authoring.answers.figures import disagree, figures, names, tokens
from engine.authoring.answers.grouping import Group, replies_of
from engine.authoring.answers.history import History, Space, Statement
from engine.authoring.answers.meanings import Meanings
from engine.authoring.answers.saved import Answer
from engine.authoring.answers.wording import Writer
from engine.context import Context
from engine.domain.exchange import Exchange
from engine.domain.proposal import OnProgress, ProposedAnswer, Told
from engine.knowledge.correspondence import is_mail_source
from engine.knowledge.search import Knowledge
from engine.language.sentences import locate, sentences
from engine.models.search.encoders import Encoder
from engine.store import proposals
from engine.store.rows import Db
from engine.text import digest
from engine.workspace.starter import is_sample
from engine.workspace.version import Workspace

PASSAGES = 3  # That a group is compared with.
WORDINGS = 10  # Of a group, that a passage is compared with.


@dataclass
class Mined:
    proposed: list[ProposedAnswer] = field(default_factory=list)
    groups: dict[str, list[Told]] = field(default_factory=dict)  # Proposed or not, by id.
    agreeing: dict[str, list[Told]] = field(default_factory=dict)  # By accepted answer.


class Candidate(NamedTuple):
    group: Group
    proposal: ProposedAnswer


async def mine(
    context: Context,
    knowledge: Knowledge,
    workspace: Workspace,
    exchanges: list[Exchange],
    template: Collection[str],
    on_progress: OnProgress,
) -> Mined:
    replies = await asyncio.to_thread(history.read, exchanges, template)
    if not replies:
        return Mined()
    texts = history.texts_by_ticket(replies)
    meanings = await Meanings.of(context.store, knowledge.model, texts, on_progress)
    space = await asyncio.to_thread(Space, (t for own in texts.values() for t in own), meanings)
    past, earlier = History(replies, space), await context.store.read(proposals.groups)
    answers, merged = saved.answers(workspace), await context.store.read(proposals.settled)
    encoder = await knowledge.model.load() if meanings else None
    candidates = await asyncio.to_thread(_candidates, past, earlier, encoder, answers)

    unsettled = (each for _, each in candidates if each.id not in answers)
    passages = {each.id: await _passages(knowledge, workspace, each.text) for each in unsettled}
    if meanings is not None:
        await meanings.add(await asyncio.to_thread(list, _compared(candidates, passages, answers)))
    dates = await context.store.write(_dates, context, answers, replies[-1].exchange.at)

    def judge() -> Mined:
        return _Judge(past, Comparer(past, meanings), answers, dates).run(
            candidates, passages, merged
        )

    return await asyncio.to_thread(judge)


async def _passages(knowledge: Knowledge, workspace: Workspace, text: str) -> list[str]:
    """Old mail is no knowledge, and neither are the starter's made-up articles."""
    agent, sources = saved.agent_of(workspace), workspace.sources.values()
    slugs = [s.slug for s in sources if reaches(agent, s.slug) and not is_mail_source(s)]
    found = await knowledge.search(text, sources=slugs, object_types=[], limit=PASSAGES)
    return [each.text for each in found if not is_sample(each.text)]


def _candidates(
    past: History,
    earlier: Mapping[str, list[Told]],
    encoder: Encoder | None,
    answers: Mapping[str, Answer],
) -> list[Candidate]:
    writer = Writer(past)
    groups = grouping.groups(past, writer.text)
    groups.sort(key=lambda group: -len(replies_of(group)))
    asked_for = grouping.asked_for(past, groups)
    owner = {
        (each.ticket_id, text): id
        for id, evidence in earlier.items()
        for each in evidence
        for text in each.said.split("\n")
        if id.startswith("a")
    }
    found: dict[str, Candidate] = {}
    for group, examples in zip(groups, asked_for, strict=True):
        if text := writer.text(group):
            said = [each for fact in group for each in fact]
            keys = [(past.replies[each.reply].exchange.ticket_id, each.text) for each in said]
            # A group keeps the id that most of it had. A new one is named after its oldest reply.
            had = Counter(owner[key] for key in keys if key in owner and owner[key] not in found)
            names = [*(id for id, _ in had.most_common()), *("a" + digest(k)[:7] for k in keys)]
            id = next(name for name in names if name not in found)
            title = answers[id].title if id in answers else writer.title(group, text, encoder)
            evidence = _told(past, said, examples)
            found[id] = Candidate(group, ProposedAnswer(id, title, text, evidence))
    return list(found.values())


def _told(
    past: History, said: Iterable[Statement], examples: Collection[int] | None = None
) -> list[Told]:
    texts = defaultdict[int, set[str]](set)
    for each in said:
        texts[each.reply].add(each.text)
    found = []
    for at in sorted(texts, reverse=True):
        exchange, person, _, question, in_order = past.replies[at]
        lines = "\n".join(text for text in in_order if text in texts[at])
        is_example = examples is None or at in examples
        found.append(Told(exchange.ticket_id, person, exchange.at, question, lines, is_example))
    return found


def _wordings(candidate: Candidate) -> list[str]:
    return list(dict.fromkeys(each.text for each in candidate.group[0][-WORDINGS:]))


def _compared(
    candidates: list[Candidate], passages: Mapping[str, list[str]], answers: Mapping[str, Answer]
) -> Iterator[str]:
    """The sentences that will be compared, besides those of the replies."""
    for answer in answers.values():
        yield from sentences(answer.text)
    for each in candidates:
        yield from (own := sentences(each.proposal.text))
        for text in passages.get(each.proposal.id, ()):
            for sentence in (*own, *_wordings(each)):
                yield from nearest(text, sentence)


def _dates(
    db: Db, context: Context, answers: Mapping[str, Answer], newest: float
) -> dict[str, float]:
    """A text that a person wrote by hand is as new as its file."""

    def written(answer: Answer) -> float:
        path = context.root / answer.file
        return min(newest, path.stat().st_mtime) if path.exists() else newest

    return {id: proposals.date_of(db, id, a.text_hash, written(a)) for id, a in answers.items()}


@dataclass
class _Judge:
    past: History
    comparer: Comparer
    answers: Mapping[str, Answer]
    dates: Mapping[str, float]

    def run(
        self,
        candidates: list[Candidate],
        passages: Mapping[str, list[str]],
        merged: Mapping[str, str],
    ) -> Mined:
        found = Mined(groups={each.id: each.evidence for _, each in candidates})
        about = {id: self._about(each) for id, each in self.answers.items()}
        agreeing = {id: self._agreeing(self.answers[id].text, about[id]) for id in about}
        agreed = {each for said in agreeing.values() for each in said}
        others, asides = [], defaultdict[str, set[int]](set)
        for each in candidates:
            if id := self._answer_of(each, agreeing, merged):
                text, said = self.answers[id].text, [s for fact in each.group for s in fact]
                agreeing[id] += [s for s in said if not disagree(text, s.text)]
                told = zip(
                    sorted(replies_of(each.group))[::-1], each.proposal.evidence, strict=True
                )
                asides[id] |= {at for at, evidence in told if not evidence.is_example}
            else:
                others.append(each)
        disputed = set[Statement]()
        for id, answer in self.answers.items():
            asked = replies_of([agreeing[id]]) - asides[id]
            found.agreeing[id] = _told(self.past, agreeing[id], asked)
            doubtful = [each for each in about[id] if each not in agreed]
            against = list(self.comparer.contradictions(answer.text, doubtful, agreeing[id]))
            disputed.update(each for one in against for each in one.evidence)
            if change := self._change(answer, against):
                found.proposed.append(change)
                found.groups[change.id] = change.evidence
        grouped = {reply for each in candidates for reply in replies_of(each.group)}
        for each in others:
            is_disputed = len(disputed.intersection(each.group[0])) > len(each.group[0]) / 2
            texts = passages.get(each.proposal.id, ())
            if not is_disputed and not any(self._is_said(text, each) for text in texts):
                evidence = found.groups[each.proposal.id] = self._with_strays(each, grouped)
                doubt = self._doubt(each)
                # It is stored as evidence too, so that it goes if its ticket is forgotten.
                found.groups[f"doubt {each.proposal.id}"] = _told(self.past, doubt)
                said_since = "".join(one.text for one in doubt)
                found.proposed.append(replace(each.proposal, evidence=evidence, doubt=said_since))
        return found

    def _about(self, answer: Answer) -> list[Statement]:
        """Newer replies are looked through apart, so that many old ones cannot crowd them out."""
        older = bisect_right(self.past.replies, self.dates[answer.id], key=lambda r: r.exchange.at)
        about = self.comparer.about
        return sorted({*about(answer.text), *about(answer.text, older - 1)})

    def _agreeing(self, text: str, about: list[Statement]) -> list[Statement]:
        """One sentence of several may be an aside, so it must be the first or give a figure.

        Without a figure it must also name nothing else, such as another button on the same page.
        """
        first, known = sentences(text)[:1], tokens(text)
        agree = {
            said
            for said in {each.text for each in about}
            if self.comparer.says(text, said)
            and (figures(said) or (nearest(text, said)[:1] == first and names(said) <= known))
        }
        return [each for each in about if each.text in agree]

    def _answer_of(
        self,
        candidate: Candidate,
        agreeing: Mapping[str, list[Statement]],
        merged: Mapping[str, str],
    ) -> str | None:
        """The accepted answer that this group became, was merged into, or only repeats."""
        own, fact = candidate.proposal.id, set(candidate.group[0])
        if (id := merged.get(own) or own) in self.answers:
            return id
        near = (id for id, said in agreeing.items() if not fact.isdisjoint(said))
        return next((id for id in near if self._is_said(self.answers[id].text, candidate)), None)

    def _is_said(self, text: str, candidate: Candidate) -> bool:
        """Whether the text gives the group's main fact, and every figure of its proposal."""
        wordings = _wordings(candidate)
        said = sum(self.comparer.says(text, each) for each in wordings)
        own = candidate.proposal.text
        if not figures(own).keys() <= figures(text).keys():
            return False
        return said >= len(wordings) / 2 or all(self.comparer.says(text, s) for s in sentences(own))

    def _change(self, answer: Answer, against: list[Contradiction]) -> ProposedAnswer | None:
        text, evidence = answer.text, list[Statement]()
        for old, new, said in against:
            at = self.dates[answer.id]
            if newer := [each for each in said if self.past.replies[each.reply].exchange.at > at]:
                wrapped = locate(old, text)
                text = text.replace(wrapped[0], new, 1) if wrapped else text
                evidence += newer
        if text == answer.text:
            return None
        id, told = "c" + digest(answer.id, text.split())[:7], _told(self.past, evidence)
        return ProposedAnswer(id, answer.title, text, told, changes=answer.id)

    def _with_strays(self, candidate: Candidate, grouped: set[int]) -> list[Told]:
        """A reply that fell into no group may still agree with the text, now that there is one."""
        text, evidence = candidate.proposal.text, candidate.proposal.evidence
        about = [each for each in self.comparer.about(text) if each.reply not in grouped]
        strays = _told(self.past, self._agreeing(text, about))
        return sorted([*evidence, *strays], key=lambda each: -each.at)

    def _doubt(self, candidate: Candidate) -> list[Statement]:
        """The newest statement that says otherwise, if there is one."""
        group, each = candidate
        last, said = max(replies_of(group)), [s for fact in group for s in fact]
        newer = self.comparer.about(each.text, last)
        against = next(self.comparer.contradictions(each.text, newer, said), None)
        return against.evidence[-1:] if against else []
