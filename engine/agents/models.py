"""Choosing a model, and asking it: through the cache, within the budget, on the trace."""

from collections.abc import Callable

from engine.agents import cache
from engine.agents.builtin.backend import BUILTIN, Builtin
from engine.agents.cache import Cache
from engine.agents.llm.backend import Llm, is_local
from engine.agents.request import Answer, Backend, ModelError, Request
from engine.context import Engine
from engine.errors import Unavailable
from engine.text import digest
from engine.trace import Span, Trace
from engine.workspace.models import Agent, Skill
from engine.workspace.version import Workspace

HOSTED_AT_ONCE = 4
BUDGET_RETRY_SECONDS = 300
# Dollars a million tokens that the budget counts for a hosted model with no known price.
UNPRICED_IN, UNPRICED_OUT = 5, 25


def model_name(
    override: str | None, workspace: Workspace, agent: Agent | None, skill: Skill | None = None
) -> str:
    own = (skill.model if skill else None) or (agent.model if agent else None)
    return override or own or workspace.manifest.defaults.model


class Models:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def name_for(self, agent: Agent | None, skill: Skill | None = None) -> str:
        return model_name(self.engine.model, self.engine.workspace, agent, skill)

    def names(self) -> list[str]:
        """The models that the active agents use, the lead's first."""
        workspace = self.engine.workspace
        agents = [agent for agent in workspace.agents.values() if agent.active]
        agents.sort(key=lambda agent: agent.slug != workspace.manifest.lead)
        used = (
            self.name_for(agent, skill)
            for agent in agents
            for skill in (None, *(workspace.skills[slug] for slug in agent.skills))
        )
        return list(dict.fromkeys(used)) or [self.name_for(None)]

    def label(self) -> str:
        return " + ".join(f"{n} (rule-based)" if n == BUILTIN else n for n in self.names())

    def parallel(self) -> int:
        """How many tickets to draft at once."""
        hosted = any(name != BUILTIN and not is_local(self.engine, name) for name in self.names())
        return HOSTED_AT_ONCE if hosted else 1

    async def ask(
        self,
        request: Request,
        trace: Trace,
        name: str,
        *,
        fresh: bool = False,
        check: Callable[[str], object] = lambda _: None,
        on_text: Callable[[str], None] = lambda _: None,
    ) -> Answer:
        """One model call. `check` raises `ModelError` for an answer that must not be kept."""
        engine, ticket_id = self.engine, trace.ticket_id or ""
        backend: Backend = engine.part(Builtin) if request.model == BUILTIN else engine.part(Llm)
        prompt = backend.prompt(request)
        options = request.temperature, request.seed, request.schema
        key = digest(cache.EDITION, request.model, *options, prompt)
        with trace.span("model", name) as span:

            def grow(text: str) -> None:
                span.answer = text
                on_text(text)
                trace.emit(trace)

            span.model, span.prompt = request.model, prompt
            if request.skill:
                span.detail = {"file": request.skill.file, "inputs": request.inputs}
            answer = None if fresh else await engine.part(Cache).get(key, ticket_id, prompt)
            span.cached = answer is not None
            if answer is None:
                await self._check_budget(request.model)
                try:
                    answer = await backend.answer(request, grow)
                except ModelError as error:
                    await self._account(span, error.spent)
                    raise
            if span.answer != answer.text:
                grow(answer.text)
            await self._account(span, answer)
            check(answer.text)
            if not span.cached:
                engine.part(Cache).put(key, ticket_id, prompt, answer)
            return answer

    async def _account(self, span: Span, answer: Answer) -> None:
        span.prompt, span.answer = answer.prompt or span.prompt, answer.text or span.answer
        span.tokens_in, span.tokens_out = answer.tokens_in, answer.tokens_out
        span.cost = answer.cost
        if answer.clipped:
            span.detail["clipped"] = answer.clipped
        if answer.left_out:
            span.detail["sentWithout"] = answer.left_out
        dollars = answer.cost
        if dollars is None:
            dollars = (answer.tokens_in * UNPRICED_IN + answer.tokens_out * UNPRICED_OUT) / 1e6
        if dollars:
            await self.engine.store.write(cache.spend, span.model, dollars)

    async def _check_budget(self, model: str) -> None:
        if model == BUILTIN:
            return
        budget = self.engine.workspace.manifest.defaults.daily_budget
        spent = await self.engine.store.read(cache.spent_today)
        # A proxy on this machine can stand in front of a paid model.
        if sum(spent.values()) >= budget and (model in spent or not is_local(self.engine, model)):
            raise Unavailable(
                f"Today's budget of ${budget:g} for paid models is used up"
                f" (${sum(spent.values()):.2f} spent). Work waits until tomorrow, or until you"
                " raise `defaults.dailyBudget` in workspace.yaml.",
                BUDGET_RETRY_SECONDS,
            )
