"""Choosing a model, and asking it: masked, through the cache, within the budget, on the trace."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from engine.context import Context
from engine.domain.trace import Span, Trace
from engine.errors import Unavailable
from engine.models import masking
from engine.models.builtin.backend import BUILTIN, Builtin
from engine.models.cache import ModelCache, cache_key
from engine.models.llm import quirks, routes
from engine.models.llm.backend import HOSTED_AT_ONCE, Llm
from engine.models.llm.routes import Route
from engine.models.request import Completion, ModelError, OnText, Request, ignore
from engine.store import model_cache, model_spend
from engine.workspace.models import Agent, Skill
from engine.workspace.version import Workspace

BUDGET_RETRY_SECONDS = 300
# Dollars a million tokens that the budget counts for a hosted model with no known price.
UNPRICED_IN, UNPRICED_OUT = 5, 25


def model_name(
    override: str | None, workspace: Workspace, agent: Agent | None, skill: Skill | None = None
) -> str:
    own = (skill.model if skill else None) or (agent.model if agent else None)
    return override or own or workspace.manifest.defaults.model


class Models:
    def __init__(self, context: Context) -> None:
        self._context, self._cache = context, ModelCache(context)
        self._builtin, self._llm = Builtin(context), Llm(context)

    def name_for(self, agent: Agent | None, skill: Skill | None = None) -> str:
        return model_name(self._context.model, self._context.workspace, agent, skill)

    def names(self) -> list[str]:
        """The models that the active agents use, the lead's first."""
        workspace = self._context.workspace
        agents = [agent for agent in workspace.agents.values() if agent.active]
        agents.sort(key=lambda agent: agent.slug != workspace.manifest.lead)
        used = (
            self.name_for(agent, skill)
            for agent in agents
            for skill in (None, *(workspace.skills[slug] for slug in agent.skills))
        )
        return list(dict.fromkeys(used)) or [self.name_for(None)]

    def only_builtin(self) -> bool:
        return self.names() == [BUILTIN]

    def is_local(self, model: str) -> bool:
        """Whether it runs on the user's own hardware, which makes it free."""
        return model == BUILTIN or routes.is_local(self._context, model)

    def label(self) -> str:
        return " + ".join(f"{n} (rule-based)" if n == BUILTIN else n for n in self.names())

    def parallel(self, models: Iterable[str] = ()) -> int:
        """How many tickets to work on at once with these models, by default those in use."""
        return 1 if all(map(self.is_local, models or self.names())) else HOSTED_AT_ONCE

    async def probe(self, model: str) -> str:
        """Try a language model, and return a sentence which says that it works."""
        return await self._llm.probe(routes.find(self._context, model))

    async def connect(self, route: Route, *, beside: bool = False) -> str:
        """Like `probe`, but for a new address or key, which is stored if it works.

        If it is connected `beside` the models in use, they keep their own addresses and keys.
        """
        # The same name may now mean other weights, so what was learned and cached goes.
        quirks.forget(route)
        works = await self._llm.probe(route)
        routes.store(self._context, route, self.names() if beside else ())
        await self._context.store.write(model_cache.clear)
        return works

    async def ask(
        self,
        request: Request,
        trace: Trace,
        name: str = "",
        *,
        fresh: bool = False,
        check: Callable[[str], object] = ignore,
        on_text: OnText = ignore,
    ) -> Completion:
        """One model call. `check` raises `ModelError` for an answer that must not be kept.

        Raises `Unavailable` when the work should wait, as with no key or a server that is down.
        """
        ticket_id = trace.ticket_id or ""
        backend: Builtin | Llm = self._builtin if request.model == BUILTIN else self._llm
        mask = masking.Mask()
        if request.model != BUILTIN and masking.is_wanted(is_local=self.is_local(request.model)):
            request = mask.over(request)
        prompt = backend.prompt(request)
        key = cache_key(request, prompt)
        with trace.span("model", name or request.task) as span:

            def grow(text: str) -> None:
                span.answer = text
                on_text(mask.restored(text))
                trace.emit(trace)

            span.model, span.prompt = request.model, prompt
            if request.skill:
                span.detail = {"file": request.skill.file, "inputs": request.inputs}
            answer = None if fresh else await self._cache.get(key, ticket_id, prompt)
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
            check(text := mask.restored(answer.text))
            if not span.cached:
                self._cache.put(key, ticket_id, prompt, answer)
            return replace(answer, text=text)

    async def _account(self, span: Span, answer: Completion) -> None:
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
            await self._context.store.write(model_spend.add, span.model, dollars)

    async def _check_budget(self, model: str) -> None:
        if model == BUILTIN:
            return
        budget = self._context.workspace.manifest.defaults.daily_budget
        spent = await self._context.store.read(model_spend.today)
        # A proxy on this machine can stand in front of a paid model.
        if sum(spent.values()) >= budget and (model in spent or not self.is_local(model)):
            raise Unavailable(
                f"Today's budget of ${budget:g} for paid models is used up"
                f" (${sum(spent.values()):.2f} spent). Work waits until tomorrow, or until you"
                " raise `defaults.dailyBudget` in workspace.yaml.",
                BUDGET_RETRY_SECONDS,
            )
