"""One tuning: propose edits, keep those that help, and test what is kept on held-out tickets."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from engine.agents.job import Toolkit
from engine.authoring import evals, files, replay
from engine.authoring.meaning import Meaning
from engine.authoring.past import PastReply
from engine.authoring.replay import Setup
from engine.authoring.results import Grade, Rehearsal, ReplayResult, is_noise, lead, votes
from engine.authoring.tuning import plans, proposing
from engine.authoring.tuning.plans import TuningPlan
from engine.authoring.tuning.privacy import PrivacyCheck
from engine.authoring.tuning.proposing import SkillEdit
from engine.domain.outcome import Outcome
from engine.domain.trace import Trace, total_cost
from engine.domain.tuning import HeldOutScore, TunedEdit
from engine.errors import BadInput, Conflict
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError
from engine.store import tuning
from engine.text import plural
from engine.workspace.version import Workspace

PROMISING = 1.3  # The lead that an edit needs on the trial tickets. It takes two tickets at least.
KEPT, PRIVATE, UNTRIED = "kept", "it has a customer's words or details", "the budget ran out"


@dataclass
class Tuning:
    """How far a tuning has come and, once it has ended, what it found."""

    budget: int
    doing: str = ""
    drafts: int = 0  # Each that was begun, also if it came from the cache or was an eval case.
    cost: float | None = 0
    tried: dict[SkillEdit, str] = field(default_factory=dict)  # Each with `KEPT`, or why not.
    edit: TunedEdit | None = None
    why_none: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    """The skill with some edits, and its drafts for the trial tickets."""

    file: bytes
    workspace: Workspace
    drafts: list[Rehearsal]


class Tuner:
    def __init__(
        self, toolkit: Toolkit, plan: TuningPlan, on_progress: Callable[[Tuning], None]
    ) -> None:
        self._toolkit, self._context, self._plan = toolkit, toolkit.context, plan
        self._split, self._on_progress = plan.split, on_progress
        self._evals = sum(case.repeats for case in plan.evals)
        self._state = Tuning(plan.budget)

    async def run(self) -> Tuning:
        """An edit that passes is stored for the author. No file is written."""
        plan, state = self._plan, self._state
        self._meaning = await Meaning.load(self._context)
        self._privacy = await asyncio.to_thread(PrivacyCheck, plan.replies, _own_text(plan))
        if failed := await self._failed_eval(plan.workspace):
            raise Conflict(
                f"The eval case “{failed}” fails already, and no edit is kept while one fails."
                " Mend that first: see `vocion eval`."
            )
        await self._use(self._split.trial)
        self._say("Drafting with the skill as it is")
        drafts = await self._draft(plan.workspace, self._split.trial)
        best = first = Candidate(plan.workspace.files[plan.skill.file], plan.workspace, drafts)
        for lessons in self._split.lessons[: plans.rounds(plan.budget)]:
            if not self._can_try_another(len(lessons)):
                break
            edits, shown = await self._propose(best, lessons)
            for edit in edits:
                if edit not in state.tried:
                    best, state.tried[edit] = await self._try(best, edit, shown)
        if best is not first:
            await self._test_on_held_out(first, best)
        elif state.tried:
            state.why_none = f"No edit passed, of {len(state.tried)} that the model proposed."
        elif not state.why_none:
            state.why_none = "The model found no habit in your corrections."
        return state

    async def _propose(
        self, best: Candidate, pasts: list[PastReply]
    ) -> tuple[list[SkillEdit], str]:
        """The edits, and the examples that the model was shown."""
        self._say(f"Learning from {plural(len(pasts), 'ticket')}")
        await self._use(pasts)
        # A reason is about the draft that was rejected. A reply is set beside today's draft.
        answered = [each for each in pasts if each.approved]
        drafts = await self._draft(best.workspace, answered)
        lessons = [proposing.lesson(each, each.draft) for each in pasts if not each.approved]
        lessons += [proposing.lesson(p, d.body) for p, d in zip(answered, drafts, strict=True)]
        skill, trace = best.workspace.skills[self._plan.skill.slug], Trace(best.workspace.version)
        request = proposing.request(self._plan.model, skill, lessons, self._state.tried)
        try:
            answer = await self._toolkit.models.ask(request, trace)
        except ModelError as error:  # What earlier rounds found is still worth its test.
            self._state.why_none = f"The model proposed nothing that could be read. {error}"
            return [], ""
        finally:
            self._pay(trace.cost)
        return proposing.edits_in(answer.text), "\n".join(lessons)

    async def _try(self, best: Candidate, edit: SkillEdit, shown: str) -> tuple[Candidate, str]:
        """The better of the two, and what became of the edit."""
        if await asyncio.to_thread(self._privacy.is_private, edit.instruction, shown):
            return best, PRIVATE
        try:
            file = proposing.applied(edit, best.file)
            edited = {**best.workspace.files, self._plan.skill.file: file}
            workspace = await files.load(self._context, edited)
        except BadInput as error:
            return best, str(error)
        if not self._can_try_another():
            return best, UNTRIED
        self._say(f"Trying “{edit.instruction}”")
        results, half = list[ReplayResult](), len(self._split.trial) // 2
        for part in (slice(half), slice(half, None)):
            pasts = self._split.trial[part]
            drafts = await self._draft(workspace, pasts)
            results += await self._score(pasts, best.drafts[part], drafts)
            if harm := _harm(results):
                return best, harm
            if self._lead(results) < -PROMISING:  # The other half is saved for a likelier edit.
                break
        if self._lead(results) <= PROMISING or not self._is_gain(results):
            return best, f"it did no better: {_count(results)}"
        if failed := await self._failed_eval(workspace):
            return best, f"it failed the eval case “{failed}”"
        return Candidate(file, workspace, [each.new for each in results]), KEPT

    async def _test_on_held_out(self, first: Candidate, best: Candidate) -> None:
        plan, state, pasts = self._plan, self._state, self._split.held_out
        self._say(f"Testing on {plural(len(pasts), 'held-out ticket')}")
        old = await self._draft(first.workspace, pasts)
        results = await self._score(pasts, old, await self._draft(best.workspace, pasts))
        await self._use(pasts)  # Until now no result was known, so a test that stops costs none.
        if harm := _harm(results):
            state.why_none = f"On the held-out tickets, {harm}."
        elif not self._is_gain(results):
            state.why_none = f"On the held-out tickets, it did no better: {_count(results)}."
        elif is_noise([each.gain for each in results], self._weights(results)):
            state.why_none = f"The held-out gain is within the noise: {_count(results)}."
        else:
            scores = [
                HeldOutScore(p.review_id, p.ticket.id, p.outcome, r.grade, r.before, r.after)
                for p, r in zip(pasts, results, strict=True)
            ]
            about = plan.model, self._meaning.label, scores, len(plan.evals)
            state.edit = TunedEdit(plan.skill.file, first.file, best.file, *about)
            state.why_none = ""
            await self._context.store.write(tuning.keep, state.edit)

    def _can_try_another(self, lessons: int = 0) -> bool:
        """The drafts for the held-out tickets are set aside from the start."""
        needed = lessons + len(self._split.trial) + self._evals + 2 * len(self._split.held_out)
        return self._state.drafts + needed <= self._plan.budget

    async def _draft(self, workspace: Workspace, pasts: Sequence[PastReply]) -> list[Rehearsal]:
        async def one(past: PastReply) -> tuple[int, Rehearsal]:
            self._state.drafts += 1
            made = await replay.rehearse(toolkit, setup, past.ticket, repeatable=True)
            self._pay(*(call.cost for call in made.calls))
            return past.review_id, made

        toolkit, setup = self._toolkit, Setup(workspace, vouched_by=self._plan.workspace)
        async with aclosing(replay.as_they_come(toolkit, {self._plan.model}, one, pasts)) as done:
            drafts = dict([each async for each in done])
        return [drafts[each.review_id] for each in pasts]

    async def _score(
        self, pasts: Sequence[PastReply], olds: list[Rehearsal], news: list[Rehearsal]
    ) -> list[ReplayResult]:
        """Only a rejection needs the judge, which would otherwise grade its own advice."""
        results = []
        for past, old, new in zip(pasts, olds, news, strict=True):
            judge = BUILTIN if past.approved else self._plan.model
            results.append(await replay.score(self._toolkit, self._meaning, judge, past, old, new))
            if judgement := results[-1].judgement:
                self._pay(*(call.cost for call in judgement.calls))
        return results

    def _weights(self, results: Sequence[ReplayResult]) -> list[float]:
        unedited = self._split.unedited_weight
        return [unedited if each.past.outcome is Outcome.UNEDITED else 1 for each in results]

    def _lead(self, results: Sequence[ReplayResult]) -> float:
        return lead(votes([each.gain for each in results], self._weights(results)))

    def _is_gain(self, results: Sequence[ReplayResult]) -> bool:
        weighed = zip(results, self._weights(results), strict=True)
        return sum(each.gain * weight for each, weight in weighed) > 0

    async def _failed_eval(self, workspace: Workspace) -> str:
        """The name of a case that fails, if one does."""
        if not (cases := self._plan.evals):
            return ""
        self._say("Running the evals")
        self._state.drafts += self._evals
        async for case in evals.run(self._toolkit, cases, workspace=workspace):
            self._pay(case.cost)
        return next((case.name for case in cases if case.state == evals.FAILED), "")

    async def _use(self, pasts: Sequence[PastReply]) -> None:
        await self._context.store.write(tuning.use_tickets, [each.ticket.id for each in pasts])

    def _pay(self, *costs: float | None) -> None:
        self._state.cost = total_cost([self._state.cost, *costs])
        self._on_progress(self._state)

    def _say(self, doing: str) -> None:
        self._state.doing = doing
        self._on_progress(self._state)


def _harm(results: Sequence[ReplayResult]) -> str:
    """A ticket that the skill could not draft without the edit either is not held against it."""
    drafted = [each for each in results if not each.old.error]
    if kinds := sorted({flag.kind for each in drafted for flag in each.new_flags}):
        return f"it raised a new flag ({', '.join(kinds)})"
    if any(each.old.body and not each.new.body for each in drafted):
        return "it left a ticket without a draft"
    return ""


def _count(results: Sequence[ReplayResult]) -> str:
    grades = [each.grade for each in results]
    return f"{grades.count(Grade.CLOSER)} closer and {grades.count(Grade.FURTHER)} further"


def _own_text(plan: TuningPlan) -> str:
    """Learned answers and eval cases began as someone's mail, so they do not count."""
    workspace = plan.workspace
    texts = [workspace.manifest.name, workspace.manifest.mail.signature]
    texts += [each.system_prompt for each in workspace.agents.values()]
    texts += [each.body for each in workspace.skills.values()]
    return "\n".join(texts)
