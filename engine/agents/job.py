"""One piece of an agent's work (a ticket, a chat answer or a mission), and what it gathers."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.agents import dates, reference_parts
from engine.context import Context
from engine.domain.chat import ToolReport
from engine.domain.exchange import Exchange
from engine.domain.flag import Flag, FlagKind
from engine.domain.knowledge import Passage
from engine.domain.labels import Labels
from engine.domain.message import Priority
from engine.domain.run import Search
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace
from engine.knowledge.search import Knowledge
from engine.models.asking import Models, model_name
from engine.models.builtin.backend import BUILTIN
from engine.models.request import Completion, OnText, Request, ignore
from engine.runs.delivery import Delivery
from engine.runs.gate import Gate
from engine.workspace.models import Agent, Skill
from engine.workspace.pipeline import Stage
from engine.workspace.version import Workspace

MAX_STEPS = 12
DATED = ("answer", "arguments", "rewrite")  # With the skills that write, these are told the date.


@dataclass(frozen=True, slots=True)
class Toolkit:
    """The parts of the engine that an agent works with."""

    context: Context
    models: Models
    knowledge: Knowledge
    gate: Gate
    delivery: Delivery

    def job(self, ticket: Ticket | None = None) -> "Job":
        """A job on the live workspace, whose trace is emitted as it grows."""
        workspace, emit = self.context.workspace, self.context.events.emit
        trace = Trace(workspace.version, ticket.id if ticket else None, emit)
        return Job(self, workspace, trace, ticket=ticket)


class SkillResult(NamedTuple):
    stage: Stage
    text: str
    model: str
    unanswered: bool  # `builtin` found no good passage.


@dataclass
class Job:
    toolkit: Toolkit
    workspace: Workspace
    trace: Trace
    key: str = ""  # Jobs with one key share their tool calls: none is made or proposed twice.
    ticket: Ticket | None = None
    drafting: bool = False  # The result is a reply to `ticket`.
    sees_queue: bool = False  # It may be told other customers' names and subjects.
    note: str = ""  # What the reviewer asks of a redraft.
    # A replay goes back to when its draft was made.
    now: float = field(default_factory=lambda: time.time())
    earlier: list[Exchange] = field(default_factory=list)  # With this ticket's customer.
    attached_text: str = ""  # What was read of the customer's attachments.
    fresh: bool = False  # No answer comes from the cache.
    dry: bool = False  # No action runs, and no workflow starts.
    model: str | None = None  # These three override the command line and every file.
    temperature: float | None = None
    seed: int | None = None
    max_steps: int = MAX_STEPS
    on_text: OnText = ignore  # It gets the final answer so far.

    trace_id: int | None = None  # The stored trace that this job adds to, if there is one.
    steps: int = 0
    stopped: str = ""  # Why the work ended early.
    outputs: list[SkillResult] = field(default_factory=list)
    labels: Labels = field(default_factory=dict)
    priority: Priority | None = None  # What a route has set.
    handler: str = ""  # The agent that has the ticket, after routes and hand-overs.
    passages: list[Passage] = field(default_factory=list)
    suggestions: list[Passage] = field(default_factory=list)  # Near misses, for the reviewer.
    evidence: list[Passage] = field(default_factory=list)  # As in `Plan.evidence`.
    flags: list[Flag] = field(default_factory=list)
    reports: list[ToolReport] = field(default_factory=list)
    stated: list[str] = field(default_factory=list)  # Texts that a draft may take facts from.
    used: set[str] = field(default_factory=set)  # Parts of the workspace: see dependencies.py.
    searches: list[Search] = field(default_factory=list)

    @property
    def model_override(self) -> str | None:
        return self.model or self.toolkit.context.model

    @property
    def dates(self) -> str:
        return dates.told(self.now, self.ticket)

    def model_for(self, agent: Agent, skill: Skill | None = None) -> str:
        return model_name(self.model_override, self.workspace, agent, skill)

    async def ask(
        self,
        agent: Agent,
        request: Request,
        name: str = "",
        *,
        check: Callable[[str], object] = ignore,
        on_text: OnText = ignore,
    ) -> Completion:
        """Ask the agent's model, with the agent's system prompt before the instructions."""
        usual = temperature_of(self.workspace, agent)
        instructions = filter(None, (agent.system_prompt.strip(), request.instructions))
        request = replace(
            request,
            model=self.model_for(agent, request.skill),
            instructions="\n\n".join(instructions),
            temperature=usual if self.temperature is None else self.temperature,
            seed=self.seed,
            dates=self.dates if request.task in DATED else request.dates,
        )
        if request.model != BUILTIN:
            parts = await reference_parts.choose(
                self.toolkit.knowledge, self.workspace, request, self.ticket, self.trace
            )
            self.evidence += [part for part in parts.found if part not in self.evidence]
            self.stated += [part.text for part in parts.all]
            request = replace(request, references=parts.all)
        answer = await self.toolkit.models.ask(
            request, self.trace, name, fresh=self.fresh, check=check, on_text=on_text
        )
        if answer.clipped:
            self.flag(FlagKind.CLIPPED, answer.clipped, "The model did not see all of its prompt.")
        return answer

    def flag(self, kind: FlagKind, text: str, note: str) -> None:
        if (flag := Flag(kind, text, note)) not in self.flags:
            self.flags.append(flag)


def temperature_of(workspace: Workspace, agent: Agent) -> float | None:
    own = agent.temperature
    return workspace.manifest.defaults.temperature if own is None else own
