"""The back end for language models: a valid answer in at most three attempts, or the reason."""

import asyncio
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.agents.llm import answers, binding, prompts, reasoning, routes, wire
from engine.agents.llm.failures import TOOL_CALLS, Failure, explain
from engine.agents.llm.habits import Habits, Opening, Option
from engine.agents.llm.routes import Route
from engine.agents.request import Answer, ModelError, Request
from engine.context import Engine
from engine.errors import BadInput, Unavailable

ATTEMPTS = 3
PAUSE = 0.5  # Seconds before the second attempt, and twice that before the third.
LONGEST_PAUSE = 20  # Told to stay away for longer, the work goes back to waiting.


@dataclass(frozen=True, slots=True)
class Limits:
    parallel: int
    idle: float  # Seconds of silence.
    room: int  # Bytes of inputs and passages.


LOCAL = Limits(parallel=1, idle=300, room=24_000)
HOSTED = Limits(parallel=4, idle=120, room=200_000)


@dataclass
class Server:
    slots: asyncio.Semaphore
    not_before: float = 0  # From its last Retry-After, which holds for every call to it.
    busy: str = ""


class Llm:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._servers: dict[tuple[str, bool], Server] = {}

    def prompt(self, request: Request) -> str:
        limits = LOCAL if is_local(self._engine, request.model) else HOSTED
        return str(prompts.build(request, limits.room))

    async def answer(self, request: Request, on_text: Callable[[str], None]) -> Answer:
        return await self.ask(routes.find(self._engine, request.model), request, on_text)

    async def ask(self, route: Route, request: Request, on_text: Callable[[str], None]) -> Answer:
        limits = LOCAL if route.local else HOSTED
        server = Server(asyncio.Semaphore(limits.parallel))
        server = self._servers.setdefault((route.host, route.local), server)
        async with server.slots:
            return await Call(route, request, limits, server, on_text).answer()


class Call:
    """One request, through its attempts and fallbacks."""

    _sent: Request  # The request without the options that the model refuses.
    _prompt: prompts.Prompt

    def __init__(
        self,
        route: Route,
        request: Request,
        limits: Limits,
        server: Server,
        on_text: Callable[[str], None],
    ) -> None:
        self._route, self._request, self._limits = route, request, limits
        self._server, self._on_text = server, on_text
        self._habits = Habits(route)
        self._total = Answer("")
        self._shown = ""
        self._leave_out(self._habits.refused(request.schema))

    async def answer(self) -> Answer:
        idle, attempts = _idle(self._limits), 0
        while True:
            await _turn(self._server)
            attempt = await wire.attempt(self._route, self._sent, self._prompt, idle, self._show)
            self._total = _add(self._total, attempt, self._prompt)
            failure = explain(self._route, attempt, idle)
            if failure and (blamed := failure.blames & _options(self._sent)):
                self._leave_out(self._left_out | blamed)
                continue  # A fallback is not counted, since each option can go only once.
            attempts += 1
            if not failure:
                self._learn_from(attempt)
                try:
                    return self._accept(attempt)
                except BadInput as fault:
                    message = f"{self._route.model} gave no usable answer: {fault}."
                    failure = Failure(message, again=True)
                    schema = self._request.schema
                    self._prompt = self._prompt.corrected(attempt.text, str(fault), schema)
            elif failure.retry_after is not None:
                self._server.not_before = time.monotonic() + failure.retry_after
                self._server.busy = failure.message
            elif failure.again and attempts < ATTEMPTS:
                await asyncio.sleep(PAUSE * attempts)
            if not failure.again or attempts == ATTEMPTS:
                break
        if failure.waits:
            raise Unavailable(failure.message, failure.retry_after or 30)
        raise ModelError(failure.message, self._total.text, self._total.prompt, self._total)

    def _leave_out(self, options: set[Option]) -> None:
        request, schema = self._request, None
        if request.schema is not None and Option.SCHEMA not in options:
            schema = binding.enforceable(self._route, request.schema)
        self._left_out = options
        self._sent = replace(
            request,
            temperature=None if Option.TEMPERATURE in options else request.temperature,
            seed=None if Option.SEED in options else request.seed,
            schema=schema,
        )
        self._prompt = prompts.build(request, self._limits.room, bound=schema is not None)
        self._asked = str(self._prompt)

    def _show(self, so_far: str) -> None:
        unsure = not self._habits.opens_plainly
        text = reasoning.safe_to_show(so_far, self._asked, may_be_unannounced=unsure)
        if text != self._shown:
            self._shown = text
            self._on_text(text)

    def _learn_from(self, attempt: wire.Attempt) -> None:
        """An option is known to be the cause only once the call has worked without it."""
        for option in self._left_out:
            self._habits.note_refused(option, self._request.schema)
        # An enforced schema leaves no room for reasoning, so only prose shows the habit.
        if self._request.schema is None and attempt.finish == "stop" and attempt.text.strip():
            unannounced = reasoning.separate(attempt.text, self._asked).unannounced
            opening = Opening.UNANNOUNCED_REASONING if unannounced else Opening.PLAIN
            self._habits.note_opening(opening)

    def _accept(self, attempt: wire.Attempt) -> Answer:
        schema = self._request.schema
        # litellm gets JSON from some models through a tool, and whole JSON is plainly finished.
        if attempt.finish in TOOL_CALLS and schema is None:
            raise BadInput("it stops for a tool call, where prose was asked for")
        text = answers.accept(attempt.text, schema, self._asked)
        left_out = _options(self._request) - _options(self._sent)
        return replace(self._total, text=text, left_out=", ".join(sorted(left_out)))


def is_local(engine: Engine, model: str) -> bool:
    try:
        return routes.find(engine, model).local
    except Unavailable:
        return False


async def probe(engine: Engine, model: str, route: Route | None = None) -> str:
    """Try a model with the kind of call that agents depend on: one bound to a schema."""
    if route:  # It is being connected, and the same name may now mean other weights.
        Habits(route).forget()
    route = route or routes.find(engine, model)
    schema = {
        "type": "object",
        "properties": {"status": {"type": "string", "enum": ["ready"]}},
        "required": ["status"],
        "additionalProperties": False,
    }
    request = Request("arguments", model, "Say that you are ready.", schema=schema)
    await engine.part(Llm).ask(route, request, lambda _: None)
    return f"{route.model} answers at {route.host}."


async def _turn(server: Server) -> None:
    wait = server.not_before - time.monotonic()
    if wait > LONGEST_PAUSE:
        raise Unavailable(server.busy, wait)
    await asyncio.sleep(max(0, wait))


def _options(request: Request) -> set[Option]:
    values = {
        Option.TEMPERATURE: request.temperature,
        Option.SEED: request.seed,
        Option.SCHEMA: request.schema,
    }
    return {option for option, value in values.items() if value is not None}


def _add(total: Answer, attempt: wire.Attempt, prompt: prompts.Prompt) -> Answer:
    """Every attempt is paid for."""
    return replace(
        total,
        text=attempt.text,
        prompt=str(prompt),
        clipped=prompt.clipped,
        tokens_in=total.tokens_in + attempt.tokens_in,
        tokens_out=total.tokens_out + attempt.tokens_out,
        cost=None if total.cost is None or attempt.cost is None else total.cost + attempt.cost,
    )


def _idle(limits: Limits) -> float:
    seconds = os.getenv("VOCION_MODEL_TIMEOUT") or str(limits.idle)
    if not seconds.replace(".", "", 1).isdecimal() or not float(seconds):
        raise Unavailable("VOCION_MODEL_TIMEOUT must be a number of seconds, such as 600.")
    return float(seconds)
