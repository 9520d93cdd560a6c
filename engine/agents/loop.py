"""The one decision loop, for tickets, chat and missions."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from engine.agents import acting, earlier_mail, queue_report, retrieval, stages, wiring
from engine.agents.deciding import ANSWER, CONTINUE, NO_REPLY, Decision, decide
from engine.agents.job import Job, SkillResult
from engine.agents.lookups import Lookups
from engine.agents.wiring import Operation
from engine.domain.chat import Citation
from engine.domain.flag import FlagKind
from engine.domain.knowledge import Passage
from engine.language import letters
from engine.models.builtin.backend import BUILTIN
from engine.models.request import RESULT, ModelError, OnText, Request, ignore
from engine.workspace import pipeline
from engine.workspace.models import Agent, Skill
from engine.workspace.pipeline import Pipeline, Stage

MAX_DELEGATION = 3  # Agents below the one that took the work.

_ANSWER = (
    "Answer the message from the passages and the results given. Cite each passage that you use by"
    " its number, as in [1]. If they do not hold the answer, say so."
)


@dataclass
class AgentLoop:
    """One agent's part of a job. It sees only what it was handed and what it found itself."""

    job: Job
    agent: Agent
    inputs: dict[str, str]
    query: str
    above: tuple[str, ...] = ()  # The agents that handed it down.
    replies: bool = False  # It is to write the reply to a ticket.
    results: list[SkillResult] = field(default_factory=list)  # Of its skills, in order.
    reports: dict[str, str] = field(default_factory=dict)  # Of tools, workflows and specialists.
    skills: list[Skill] = field(default_factory=list)  # Each that it has chosen.
    passages: list[Passage] | None = None  # None until it has searched.
    borrowed: list[Passage] = field(default_factory=list)  # Cited by its specialists.
    text: str = ""  # Its answer.
    successor: Agent | None = None  # The specialist that is to take the ticket over.
    _tried: set[str] = field(default_factory=set)  # Skills, whether they failed or not.
    _searched: tuple[str, bool] | None = None  # The query of `passages`, and whether for `builtin`.

    @cached_property
    def _pipeline(self) -> Pipeline:
        return pipeline.of(self.job.workspace, self.agent)

    @cached_property
    def _lookups(self) -> Lookups:
        return Lookups(self.job, self.agent)

    @property
    def citable(self) -> list[Passage]:
        return [*(self.passages or ()), *self.borrowed]

    async def run(self, outcomes: list[str] | None = None) -> Decision:
        """Decide and act, until an outcome. With no `outcomes` that is an answer, in `text`."""
        job, agent = self.job, self.agent
        job.used.add(f"agent {agent.slug}")
        offered = await self._offered()
        if not job.drafting:
            await self._prepare_answer(can_choose=bool(offered))
        decision = Decision([], CONTINUE if offered else ANSWER)
        while decision.outcome == CONTINUE:
            ends, seen = outcomes or [ANSWER, CONTINUE], self.inputs | self._gathered()
            decision = await decide(job, agent, offered, ends, seen, self.passages or ())
            if decision.outcome != NO_REPLY:
                await self._perform(decision)
            if job.stopped or not decision.operations:
                break
        if self.replies and self._pipeline.is_declared and decision.outcome != NO_REPLY:
            for stage in [] if job.stopped else self._pipeline.giving("reply"):
                await self._give(stage)
        if not (outcomes or self.text):
            await self._answer()
        return decision

    async def label(self) -> None:
        """Run the skills that give labels. They come before the decision, which cannot skip one."""
        self.job.used.add(f"agent {self.agent.slug}")
        for stage in self._pipeline.giving("labels"):
            await self._give(stage)

    def handed_to(self, agent: Agent) -> "AgentLoop":
        """The loop of an agent that takes the ticket over, with what is known of it so far."""
        above, results = (*self.above, self.agent.slug), list(self.results)
        done = {each.stage.skill.slug for each in results if not each.stage.is_guided}
        fresh = AgentLoop(self.job, agent, self.inputs, self.query, above, replies=True)
        return replace(fresh, results=results, reports=dict(self.reports), _tried=done)

    async def use_skill(self, skill: Skill) -> str:
        """One skill alone, with the message in place of whatever it reads from the others."""
        stage = self._pipeline.stage(skill)
        self.replies = self.job.drafting
        if stage.gives == "revision":
            self.reports["reply"] = self.inputs["message"]
        return await self._use(replace(stage, reads=(*stage.reads, "ticket")), last=True)

    async def _give(self, stage: Stage) -> None:
        """Run a declared skill once: after those that it reads and, if a reply, before revisions.

        Only the summary and the reply are indispensable. Any other failure leaves a flag.
        """
        slug, is_reply = stage.skill.slug, stage.gives == "reply"
        if slug in self._tried or (is_reply and not self._lacks_reply):
            return
        self._tried.add(slug)
        for source in self._pipeline.sources(stage):
            await self._give(source)
        try:
            text = await self._use(stage, last=stage.gives in stages.CUES)
        except ModelError as error:
            if is_reply or stage.gives == "summary":
                raise
            if stage.gives != "notes" or self._pipeline.is_read(stage):
                self.job.flag(FlagKind.SKILL_FAILED, slug, f"Drafted without this skill. {error}")
            return
        self.text = text if stage.gives in stages.CUES else self.text
        for revision in self._pipeline.giving("revision") if is_reply else ():
            await self._give(revision)

    @property
    def _lacks_reply(self) -> bool:
        return not (self.successor or stages.latest(self.results, "reply"))

    async def _use(self, stage: Stage, *, last: bool) -> str:
        job, model = self.job, self.job.model_for(self.agent, stage.skill)
        if job.drafting:
            inputs = stages.handed(job, stage, model, self.inputs, self.results) | self.reports
        else:  # A colleague's question stays in view, with all that was found for it.
            earlier = [] if model == BUILTIN else job.earlier
            inputs = earlier_mail.inputs(earlier, with_questions=True) | self.inputs
            inputs |= self._gathered()
            stage = replace(stage, reads=("passages",))
        passages = await self._search(model) if "passages" in stage.reads else []
        cue = stages.CUES.get(stage.gives, "") if self.replies else ""
        request = Request("skill", inputs=inputs, passages=passages, cue=cue)
        on_text = self._listener(last=last)
        result = await stages.ask(job, self.agent, stage, request, self._question, on_text)
        job.outputs.append(result)
        self.results.append(result)
        return result.text

    async def _prepare_answer(self, *, can_choose: bool) -> None:
        """What a colleague's question plainly asks for is fetched with no model's choice."""
        job, question = self.job, self.inputs.get("message", "")
        if not can_choose and job.sees_queue and queue_report.is_asked_for(question):
            self.reports["queue"], self.passages = await queue_report.look(job), []
        elif whole := await self._lookups.named_by_date(question):
            self.passages = [whole]
        else:
            await self._search(job.model_for(self.agent))

    async def _offered(self) -> list[Operation]:
        job, agent = self.job, self.agent
        offered = await acting.tools(job, agent) + wiring.operations(job.workspace, agent)
        if not job.drafting:
            if job.model_for(agent) == BUILTIN:
                return []
            if not job.ticket:  # Only the engine addresses a reply to a ticket.
                offered += wiring.workflows(job.workspace, agent)
            # An agent that is only a prompt has nothing to decide, and answers in one call.
            if offered or agent.connector_sources or agent.object_types:
                offered += self._lookups.offered
        too_deep = len(self.above) >= MAX_DELEGATION
        return [o for o in offered if o.kind != "agent" or not (too_deep or o.slug in self.above)]

    async def _perform(self, decision: Decision) -> None:
        job, todo = self.job, stages.in_order(self._pipeline, decision.operations)
        chosen = [job.workspace.skills[each.slug] for each in todo if each.kind == "skill"]
        self.skills += chosen
        writer = stages.writing_specialist(job, self._pipeline, todo) if self.replies else None
        if writer and wiring.can_take_tickets(job.workspace, job.workspace.agents[writer.slug]):
            self.successor = job.workspace.agents[writer.slug]
            todo.remove(writer)
        ends = not writer and decision.outcome != CONTINUE
        summarises = job.drafting and not stages.latest(job.outputs, "summary")
        as_chosen = pipeline.arrange(chosen, summarises=summarises, replies=ends)
        while todo:
            if job.steps >= job.max_steps:
                job.stopped = f"The agent was stopped at its limit of {job.max_steps} steps."
                return
            job.steps += 1
            operation = todo.pop(0)
            if operation.kind != "skill":
                if operation.kind == "agent":
                    report = await self._delegate(operation, replies=operation is writer)
                else:
                    report = await self._act(operation)
                # A specialist's own steps count too, so the number is read after it has ended.
                self.reports[f"{RESULT}{operation.name} (step {job.steps})"] = report
            elif job.drafting and self._pipeline.is_declared:
                stage = self._pipeline.stage(job.workspace.skills[operation.slug])
                if stage.gives != "revision":  # It follows the reply, chosen or not.
                    await self._give(stage)
            elif operation.slug not in self._tried:
                stage = as_chosen.stage(job.workspace.skills[operation.slug])
                last = ends and (stage.gives == "reply" if job.drafting else not todo)
                text = await self._use(stage, last=last)
                self.text = text if last else ""

    async def _act(self, operation: Operation) -> str:
        if operation.kind == "lookup":
            passages = await self._search(self.job.model_for(self.agent))
            return await self._lookups.perform(operation, self.inputs | self._gathered(), passages)
        for skill in self.skills:
            if operation.kind == "tool" and wiring.forbids(skill, operation.slug):
                return acting.refuse(self.job, operation, f"{skill.slug} does not list this tool.")
        return await acting.act(self.job, self.agent, operation, self.inputs | self._gathered())

    async def _delegate(self, operation: Operation, *, replies: bool) -> str:
        job, gathered = self.job, self._gathered()
        handed = self.inputs | gathered
        if job.drafting and "summary" in gathered:  # A reply is written from the summary.
            handed = {k: text for k, text in self.inputs.items() if k == "name"} | gathered
            handed["message"] = handed.pop("previous", "") or handed.pop("summary")
        agent, above = job.workspace.agents[operation.slug], (*self.above, self.agent.slug)
        below = AgentLoop(job, agent, handed, self.query, above, replies)
        with job.trace.span("agent", agent.slug):
            await below.run()
        if replies and (written := stages.latest(below.results, "reply")):
            self.results.append(written)
            job.handler = agent.slug

        def mark(number: int) -> str:
            if not 0 < number <= len(below.citable):
                note = f"{agent.name} cited what was not retrieved."
                job.flag(FlagKind.CITATION, f"[{number}]", note)
                return "[?]"
            if (passage := below.citable[number - 1]) not in self.citable:
                self.borrowed.append(passage)
            return f"[{self.citable.index(passage) + 1}]"

        return retrieval.rewrite_citations(below.text, (lambda _: "") if job.drafting else mark)

    async def _answer(self) -> None:
        job, agent = self.job, self.agent
        guidance = wiring.guidance(job.workspace, agent, None)
        if job.model_for(agent) != BUILTIN:
            guidance |= await wiring.preferences(job, agent, self._question)
        earlier = earlier_mail.inputs(job.earlier, with_questions=not job.drafting)
        request = Request(
            "answer",
            instructions=_ANSWER,
            guidance=guidance,
            inputs=earlier | self.inputs | self._gathered(),
            passages=await self._search(job.model_for(agent)),
        )
        answer = await job.ask(agent, request, on_text=self._listener(last=True))
        self.text = answer.text.strip()

    @property
    def _question(self) -> str:
        ticket = self.job.ticket if self.job.drafting else None
        return letters.question(ticket.subject, ticket.body) if ticket else self.query

    async def _search(self, model: str) -> list[Passage]:
        """A ticket is searched for again once it has a summary, or for another kind of model."""
        # A language model's summary adds the usual words for what the customer means.
        summary = stages.latest(self.results, "summary") if model != BUILTIN else None
        query = f"{summary.text}\n\n{self.query}" if summary else self.query
        asked = query, model == BUILTIN
        if self.passages is None or (self.job.drafting and asked != self._searched):
            self.passages = await retrieval.retrieve(self.job, self.agent, query, model)
            self._searched = asked
        return self.passages

    def _gathered(self) -> dict[str, str]:
        """What a decision, a tool or a specialist is told of the work so far."""
        results = [r for r in self.results if not (self.job.drafting and r.stage.gives == "labels")]
        first = stages.latest(results, "summary") or next(iter(results), None)
        texts = {"summary": first.text} if first else {}
        if others := [each.text for each in results if each is not first]:
            texts["previous"] = others[-1]
        return texts | self.reports

    def _listener(self, *, last: bool) -> OnText:
        return self.job.on_text if last and (self.replies or not self.above) else ignore


async def answer_colleague(
    job: Job, agent: Agent, inputs: dict[str, str], query: str
) -> tuple[str, list[Citation]]:
    """An answer to a colleague, and each passage that it cites. Doubts go to `job.flags`."""
    loop = AgentLoop(job, agent, inputs, query)
    with job.trace.span("agent", agent.slug):
        await loop.run()
    if job.stopped:
        job.flag(FlagKind.STOPPED, "", job.stopped)
    citable, citations = dict(enumerate(loop.citable, 1)), []
    # `builtin` quotes, so any other number in brackets is a document's own.
    for number in citable if job.model_for(agent) == BUILTIN else retrieval.cited(loop.text):
        if number in citable:
            citations.append(Citation(**asdict(citable[number]), number=number))
        else:
            note = "This cites something that was not retrieved."
            job.flag(FlagKind.CITATION, f"[{number}]", note)
    return loop.text, citations
