"""What each of an agent's skills reads and gives. Whatever needs to know that asks here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.workspace.models import Agent, Gives, Skill
from engine.workspace.version import Workspace

# What `reads` may name, besides the slug of another skill.
READABLE = ("ticket", "history", "summary", "passages", "labels", "reply")
PREVIOUS = "previous"  # Undeclared skills form a chain, in which each reads the one before it.

_USUAL: dict[Gives, tuple[str, ...]] = {
    "summary": ("ticket", "history"),
    "labels": ("ticket", "history"),
    "notes": ("ticket", "history"),
    "reply": ("summary", "passages"),
    "revision": ("summary",),
}


@dataclass(frozen=True, slots=True)
class Stage:
    """A skill, with what it declares or else what its place among the others implies."""

    skill: Skill
    gives: Gives
    reads: tuple[str, ...]

    @property
    def needs(self) -> tuple[str, ...]:
        """A revision reads the reply, whether it says so or not."""
        return (*self.reads, "reply") if self.gives == "revision" else self.reads

    @property
    def is_guided(self) -> bool:
        """Whether it gets the agent's playbooks and rules, the date and a reviewer's note."""
        return self.gives not in ("summary", "labels")

    def answers_to(self, name: str) -> bool:
        """Whether a skill that reads `name` gets this one's result."""
        return name == (self.gives if name in READABLE else self.skill.slug)


@dataclass(frozen=True, slots=True)
class Pipeline:
    stages: list[Stage]  # In the order of the agent's list.

    @property
    def is_declared(self) -> bool:
        """Whether any skill declares anything. If none does, a model's order is the only one."""
        return any(declared(each.skill) or each.skill.reads is not None for each in self.stages)

    @property
    def summariser(self) -> Skill | None:
        return next((each.skill for each in self.giving("summary")), None)

    @property
    def drafter(self) -> Skill | None:
        """The skill that writes the reply, unless a model chooses another that also can."""
        return next((each.skill for each in self.giving("reply")), None)

    def giving(self, gives: Gives) -> list[Stage]:
        return [each for each in self.stages if each.gives == gives]

    def sources(self, stage: Stage) -> list[Stage]:
        """The skills before it whose results it reads."""
        earlier = takewhile(lambda each: each is not stage, self.stages)
        return [
            each
            for each in earlier
            if any(map(each.answers_to, stage.needs))
            or (PREVIOUS in stage.needs and each.gives == "notes" and not each.skill.gives)
        ]

    def is_read(self, stage: Stage) -> bool:
        return any(stage in self.sources(each) for each in self.stages)

    def stage(self, skill: Skill) -> Stage:
        """A skill that is not among these is taken as if it worked alone."""
        own = (each for each in self.stages if each.skill.slug == skill.slug)
        return next(own, None) or arrange([skill]).stages[0]


def of(workspace: Workspace, agent: Agent) -> Pipeline:
    return arrange([workspace.skills[slug] for slug in dict.fromkeys(agent.skills)])


def declared(skill: Skill) -> Gives | None:
    return skill.gives or ("labels" if skill.labels else None)


def arrange(skills: Sequence[Skill], *, summarises: bool = True, replies: bool = True) -> Pipeline:
    """An undeclared skill gives the reply or the summary only if no skill declares that it does.

    The last one then gives the reply, and the first one the summary. Without `summarises` or
    `replies`, that part is another agent's.
    """
    gives = [declared(skill) for skill in skills]
    free = [at for at, each in enumerate(gives) if each is None]
    is_chain = "reply" not in gives
    if is_chain and replies and free:
        end = gives.index("revision") if "revision" in gives else len(gives)
        gives[max((at for at in free if at < end), default=free[-1])] = "reply"
    reply = gives.index("reply") if "reply" in gives else len(gives)
    is_wanted = is_chain or "summary" in _reads(skills[reply], _USUAL["reply"])
    if summarises and is_wanted and "summary" not in gives and free and free[0] < reply:
        gives[free[0]] = "summary"
    stages = []
    for at, skill in enumerate(skills):
        kind = gives[at] or "notes"
        is_link = is_chain and at in free and kind != "summary"
        usual = ("summary", PREVIOUS, "passages") if is_link else _USUAL[kind]
        stages.append(Stage(skill, kind, _reads(skill, usual)))
    return Pipeline(stages)


def _reads(skill: Skill, usual: tuple[str, ...]) -> tuple[str, ...]:
    return usual if skill.reads is None else tuple(skill.reads)
