"""What a tuning will work on, and what it may cost."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.agents import wiring
from engine.agents.job import Toolkit
from engine.authoring import estimates, evals, files, judge
from engine.authoring.estimates import ReplayEstimate
from engine.authoring.evals import Trial
from engine.authoring.past import PastReply
from engine.authoring.replay import Setup
from engine.authoring.tuning import splitting
from engine.authoring.tuning.splitting import Split
from engine.errors import Conflict, NotFound
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.store import tuning
from engine.text import plural
from engine.workspace import pipeline
from engine.workspace.documents import suggest
from engine.workspace.models import Skill
from engine.workspace.version import Workspace

BUDGET, MAX_BUDGET = 150, 10_000  # Drafts.
DRAFTS_PER_ROUND = 50  # For each of which the proposer may be asked once.


@dataclass(frozen=True, slots=True)
class TuningPlan:
    workspace: Workspace
    skill: Skill
    model: str  # The skill's own. It also proposes the edits.
    budget: int
    replies: list[PastReply]
    split: Split
    evals: list[Trial]
    estimate: ReplayEstimate

    def __str__(self) -> str:
        tickets = f"{plural(len(self.replies), 'ticket')}, {len(self.split.held_out)} held out"
        return f"{tickets}. At most {self.budget:,} drafts on {self.model}: {self.estimate}"


def rounds(budget: int) -> int:
    return max(1, budget // DRAFTS_PER_ROUND)


def skill_named(workspace: Workspace, name: str | None) -> Skill:
    """By its slug, its folder or its file. By default, it is the one that writes the replies."""
    if name is None:
        agent = wiring.working_agent(workspace, None)
        if found := pipeline.of(workspace, agent).drafter:
            return found
        raise NotFound(f"Agent {agent.slug} has no skill that writes a reply. Name one to tune.")
    for skill in workspace.skills.values():
        folder = PurePosixPath(skill.file).parent
        if name.rstrip("/") in (skill.slug, skill.file, str(folder), folder.name):
            return skill
    listed = f"This workspace has: {', '.join(workspace.skills)}."
    raise NotFound(f"There is no skill {name!r}. {suggest(name, workspace.skills, listed)}")


def users(workspace: Workspace, skill: Skill) -> list[str]:
    """The agents whose tickets may reach a skill, directly or by way of a specialist."""
    found = [slug for slug, agent in workspace.agents.items() if skill.slug in agent.skills]
    for user in found:
        found += [
            slug
            for slug, agent in workspace.agents.items()
            if slug not in found
            and any(o.slug == user for o in wiring.operations(workspace, agent))
        ]
    return found


def _eval_cases(workspace: Workspace, skill: Skill) -> list[Trial]:
    """Those that an edit to the skill could break."""
    agents = users(workspace, skill)
    cases = (
        evals.select(workspace, [], []) if any(s.items for s in workspace.evals.values()) else []
    )
    return [c for c in cases if c.suite.skill_slug == skill.slug or c.suite.agent_slug in agents]


async def plan(toolkit: Toolkit, skill: Skill, budget: int = BUDGET) -> TuningPlan:
    """It asks no model. If the skill cannot be tuned, the error says why."""
    context, workspace = toolkit.context, toolkit.context.workspace
    files.own_path(context, skill.file)
    if not (agents := users(workspace, skill)):
        raise Conflict(f"No agent uses {skill.slug}, so there are no tickets to tune it on.")
    model = model_name(context.model, workspace, workspace.agents[agents[0]], skill)
    if model == BUILTIN:
        raise Conflict(
            f"Tuning needs a language model, and {skill.slug} runs on builtin, which reads no"
            " instructions. Run `vocion connect model`. Until then, `vocion learn` proposes answers"
            " and changes to the template."
        )
    replies = await context.store.read(splitting.history, agents)
    used = await context.store.read(tuning.used_tickets)
    cases = _eval_cases(workspace, skill)
    split = splitting.split(replies, used, budget, sum(case.repeats for case in cases))
    models = sorted(Setup(workspace).models(context, agents[0]))
    per_draft = max(past.usage.calls for past in split.trial + split.held_out)
    calls = Counter(models[at % len(models)] for at in range(budget * per_draft))
    judged = sum(bool(past.reason) for past in split.trial) * (budget // len(split.trial))
    judged += sum(bool(past.reason) for past in split.held_out)
    calls[model] += rounds(budget) + judge.CALLS * judged
    estimate = await estimates.of_calls(toolkit, calls)
    return TuningPlan(workspace, skill, model, budget, replies, split, cases, estimate)
