"""What a replay will take, in calls, time and money."""

import asyncio
import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.agents.job import Toolkit
from engine.authoring import judge
from engine.authoring.replay import ReplayPlan
from engine.domain.trace import model_calls, total_cost
from engine.models.builtin.backend import BUILTIN
from engine.models.llm import routes, wire
from engine.store import recent
from engine.text import plural, span

RECENT_TRACES = 100
BUILTIN_SECONDS = 0.001  # For a call, with the search and the scoring, which take most of it.
# A call to a model that has not been tried here yet.
TYPICAL_TOKENS, TYPICAL_HOSTED_SECONDS, TYPICAL_LOCAL_SECONDS = (1000, 200), 4, 15


@dataclass(frozen=True, slots=True)
class ReplayEstimate:
    calls: int
    seconds: float
    cost: float | None
    rules_only: bool
    judge_calls: int = 0  # They are among `calls`.

    def __str__(self) -> str:
        time = f"about {span(max(self.seconds, 1))}"
        cost = f"about ${self.cost:.{2 if self.cost >= 0.1 else 4}f}" if self.cost else "free"
        cost = "cost unknown" if self.cost is None else cost
        judging = f" ({self.judge_calls:,} to judge)" if self.judge_calls else ""
        return f"up to {plural(self.calls, 'model call')}{judging}, {time}, {cost}"


async def estimate(toolkit: Toolkit, plan: ReplayPlan) -> ReplayEstimate:
    """The drafts, and the judge's calls if every pair of them differs."""
    calls = Counter[str]()
    for each in plan.setups:
        for past in plan.replies:
            models = sorted(each.models(toolkit.context, past.ticket.agent))
            calls.update(models[at % len(models)] for at in range(past.usage.calls))
    judges = [plan.judge_of(toolkit.context, past) for past in plan.replies]
    judging = Counter([each for each in judges if each != BUILTIN] * judge.CALLS)
    return replace(await of_calls(toolkit, calls + judging), judge_calls=judging.total())


async def of_calls(toolkit: Toolkit, calls: Counter[str]) -> ReplayEstimate:
    """From what recent calls to the same models took. Cached answers make it less."""
    spans = await toolkit.context.store.read(recent.spans, RECENT_TRACES)
    real = [each for each in model_calls(spans) if not (each.cached or each.error)]
    times, costs = list[float](), list[float | None]()
    for model, count in calls.items():
        made = [call for call in real if call.model == model]
        local = toolkit.models.is_local(model)
        typical = TYPICAL_LOCAL_SECONDS if local else TYPICAL_HOSTED_SECONDS
        seconds = BUILTIN_SECONDS if model == BUILTIN else _mean(c.seconds for c in made) or typical
        cost = 0 if local else _mean(call.cost for call in made)
        if cost is None:
            cost = await asyncio.to_thread(wire.price, routes.parse(model), *TYPICAL_TOKENS)
        times.append(seconds * count / toolkit.models.parallel([model]))
        costs.append(cost and cost * count)
    return ReplayEstimate(calls.total(), sum(times), total_cost(costs), calls.keys() == {BUILTIN})


def _mean(values: Iterable[float | None]) -> float | None:
    known = [each for each in values if each is not None]
    return statistics.fmean(known) if known else None
