"""The one decision loop, for tickets, chat and missions."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from engine.agents import acting, earlier_mail, queue_report, retrieval, wiring
from engine.agents.deciding import ANSWER, CONTINUE, NO_REPLY, Decision, decide
from engine.agents.job import Job
from engine.agents.lookups import Lookups
from engine.agents.wiring import Operation
from engine.domain.chat import Citation
from engine.domain.flag import FlagKind
from engine.domain.knowledge import Passage
from engine.language import letters
from engine.models.builtin.backend import BUILTIN
from engine.models.request import OnText, Request, ignore
from engine.workspace.models import Agent, Skill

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
    results: list[str] = field(default_factory=list)  # Of its skills, in order.
    reports: dict[str, str] = field(default_factory=dict)  # Of tools, workflows and specialists.
    skills: list[Skill] = field(default_factory=list)  # Each that it has chosen.
    passages: list[Passage] | None = None  # None until it has searched.
    borrowed: list[Passage] = field(default_factory=list)  # Cited by its specialists.
    text: str = ""  # Its answer.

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
            await self._prepare_answer()
        decision = Decision([], CONTINUE if offered else ANSWER)
        while decision.outcome == CONTINUE:
            ends, seen = outcomes or [ANSWER, CONTINUE], self.inputs | self._gathered()
            decision = await decide(job, agent, offered, ends, seen, self.passages or ())
            if decision.outcome != NO_REPLY:
                await self._perform(decision)
            if job.stopped or not decision.operations:
                break
        if not (outcomes or self.text):
            await self._answer()
        return decision

    async def use_skill(self, skill: Skill, *, summarises: bool = False, last: bool = True) -> str:
        """A summariser reads the message alone. Any other skill gets passages and guidance."""
        job, agent = self.job, self.agent
        job.used.add(f"skill {agent.slug} {skill.slug} {'summary' if summarises else 'full'}")
        guidance = wiring.guidance(job.workspace, None if summarises else agent, skill)
        model, inputs = job.model_for(agent, skill), self._handed()
        if model != BUILTIN:
            inputs = earlier_mail.inputs(job.earlier, with_questions="message" in inputs) | inputs
            guidance |= {} if summarises else await self._preferences()
        request = Request("skill", skill=skill, guidance=guidance, inputs=inputs)
        if not summarises:  # A summary gets no date, so that it stays cached from day to day.
            passages = await self._search(model)
            request = replace(request, passages=passages, note=job.note, dates=job.dates)
        if job.drafting and last and not self.above:
            request = replace(request, cue="Now write the reply to the customer.")
        answer = await job.ask(agent, request, skill.slug, on_text=self._listener(last=last))
        job.outputs.append((skill, answer))
        job.stated += [agent.system_prompt, skill.body, job.note]
        job.stated += guidance.values()
        self.results.append(answer.text.strip())
        return self.results[-1]

    async def _prepare_answer(self) -> None:
        """What a colleague's question plainly asks for is fetched with no model's choice."""
        job, question = self.job, self.inputs.get("message", "")
        is_builtin = job.model_for(self.agent) == BUILTIN
        if is_builtin and job.sees_queue and queue_report.is_asked_for(question):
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
            offered += self._lookups.offered
        too_deep = len(self.above) >= MAX_DELEGATION
        return [o for o in offered if o.kind != "agent" or not (too_deep or o.slug in self.above)]

    async def _perform(self, decision: Decision) -> None:
        job, todo = self.job, list(decision.operations)
        self.skills += [job.workspace.skills[each.slug] for each in todo if each.kind == "skill"]
        while todo:
            if job.steps >= job.max_steps:
                job.stopped = f"The agent was stopped at its limit of {job.max_steps} steps."
                return
            job.steps += 1
            operation = todo.pop(0)
            if operation.kind == "skill":
                feeds = any(each.kind in ("skill", "agent") for each in todo)
                first = job.drafting and feeds and not job.outputs
                last = not (feeds if job.drafting else todo) and decision.outcome != CONTINUE
                skill = job.workspace.skills[operation.slug]
                text = await self.use_skill(skill, summarises=first, last=last)
                self.text = text if last else ""
            else:
                # A specialist's own steps count too, so the number is read after it has ended.
                perform = self._delegate if operation.kind == "agent" else self._act
                report = await perform(operation)
                self.reports[f"result of {operation.name} (step {job.steps})"] = report

    async def _act(self, operation: Operation) -> str:
        if operation.kind == "lookup":
            passages = await self._search(self.job.model_for(self.agent))
            return await self._lookups.perform(operation, self.inputs | self._gathered(), passages)
        for skill in self.skills:
            if operation.kind == "tool" and wiring.forbids(skill, operation.slug):
                return acting.refuse(self.job, operation, f"{skill.slug} does not list this tool.")
        return await acting.act(self.job, self.agent, operation, self.inputs | self._gathered())

    async def _delegate(self, operation: Operation) -> str:
        job, handed = self.job, self._handed()
        if "message" not in handed:
            handed["message"] = handed.pop("previous", "") or handed.pop("summary")
        agent, above = job.workspace.agents[operation.slug], (*self.above, self.agent.slug)
        below = AgentLoop(job, agent, handed, self.query, above)
        with job.trace.span("agent", agent.slug):
            await below.run()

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
            guidance |= await self._preferences()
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

    async def _preferences(self) -> dict[str, str]:
        ticket = self.job.ticket if self.job.drafting else None
        query = letters.question(ticket.subject, ticket.body) if ticket else self.query
        return await wiring.preferences(self.job, self.agent, query)

    async def _search(self, model: str) -> list[Passage]:
        if self.passages is None:
            # A language model's summary adds the usual words for what the customer means.
            summary = self.results[:1] if model != BUILTIN else []
            query = "\n\n".join([*summary, self.query])
            self.passages = await retrieval.retrieve(self.job, self.agent, query, model)
        return self.passages

    def _gathered(self) -> dict[str, str]:
        results = {"summary": self.results[0]} if self.results else {}
        return results | ({"previous": self.results[-1]} if self.results[1:] else {}) | self.reports

    def _handed(self) -> dict[str, str]:
        """A reply is written from the summary: only the first skill reads the ticket itself."""
        summarised = self.job.drafting and self.results
        kept = {k: text for k, text in self.inputs.items() if not summarised or k == "name"}
        return kept | self._gathered()

    def _listener(self, *, last: bool) -> OnText:
        return self.job.on_text if last and not self.above else ignore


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
