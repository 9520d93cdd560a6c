"""The back end for language models: a valid answer in at most three attempts, or the reason."""

import asyncio
import os
import time
from dataclasses import dataclass, replace

from engine.context import Context
from engine.domain.trace import total_cost
from engine.errors import BadInput, Unavailable
from engine.models.llm import answers, enforced_schemas, prompts, reasoning, routes, wire
from engine.models.llm.failures import TOOL_CALLS, Failure, explain
from engine.models.llm.quirks import Option, Quirks
from engine.models.llm.routes import Route
from engine.models.request import Completion, ModelError, OnText, Request, ignore, object_schema

ATTEMPTS = 3
PAUSE = 0.5  # Seconds before the second attempt, and twice that before the third.
LONGEST_PAUSE = 20  # Told to stay away for longer, the work goes back to waiting.
HOSTED_AT_ONCE = 4
LOCAL_ROOM, HOSTED_ROOM = 24_000, 200_000  # Bytes of inputs and passages in one prompt.
LOCAL_SILENCE, HOSTED_SILENCE = 300, 120  # Seconds.


@dataclass
class ModelServer:
    slots: asyncio.Semaphore
    not_before: float = 0  # From its last Retry-After, which holds for every call to it.
    busy: str = ""


class Llm:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._servers: dict[tuple[str, bool], ModelServer] = {}

    def prompt(self, request: Request) -> str:
        is_local = routes.is_local(self._context, request.model)
        return str(prompts.build(request, LOCAL_ROOM if is_local else HOSTED_ROOM))

    async def answer(self, request: Request, on_text: OnText) -> Completion:
        return await self._ask(routes.find(self._context, request.model), request, on_text)

    async def probe(self, route: Route) -> str:
        """Try a model with the kind of call that agents depend on: one that has a schema."""
        schema = object_schema(status={"type": "string", "enum": ["ready"]})
        request = Request("arguments", route.model, "Say that you are ready.", schema=schema)
        await self._ask(route, request, ignore)
        return f"{route.model} answers at {route.host}."

    async def _ask(self, route: Route, request: Request, on_text: OnText) -> Completion:
        server = ModelServer(asyncio.Semaphore(1 if route.local else HOSTED_AT_ONCE))
        server = self._servers.setdefault((route.host, route.local), server)
        async with server.slots:
            return await ModelCall(route, request, server, on_text).answer()


class ModelCall:
    """One request, through its attempts and fallbacks."""

    _sent: Request  # The request without the options that the model refuses.
    _prompt: prompts.ChatPrompt

    def __init__(
        self, route: Route, request: Request, server: ModelServer, on_text: OnText
    ) -> None:
        self._route, self._request = route, request
        self._room = LOCAL_ROOM if route.local else HOSTED_ROOM
        self._server, self._on_text = server, on_text
        self._quirks = Quirks(route, request)
        self._total = Completion("")
        self._shown = ""
        self._leave_out(self._quirks.refused())

    async def answer(self) -> Completion:
        idle, attempts = _idle_seconds(self._route), 0
        while True:
            await _wait_out_retry_after(self._server)
            attempt = await wire.attempt(self._route, self._sent, self._prompt, idle, self._show)
            self._total = _add(self._total, attempt, self._prompt)
            failure = explain(self._route, self._sent, attempt, idle)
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
                    self._prompt = self._prompt.corrected(attempt.text, str(fault), self._request)
            elif failure.retry_after is not None:
                self._server.not_before = time.monotonic() + failure.retry_after
                self._server.busy = failure.message
            elif failure.again and attempts < ATTEMPTS:
                await asyncio.sleep(PAUSE * attempts)
            if not failure.again or attempts == ATTEMPTS:
                break
        if failure.waits:
            raise Unavailable(failure.message, failure.retry_after or 30)
        raise ModelError(failure.message, self._total)

    def _leave_out(self, options: set[Option]) -> None:
        request, schema = self._request, None
        if request.schema is not None and Option.SCHEMA not in options:
            schema = enforced_schemas.enforceable(self._route, request.schema)
        self._left_out = options
        self._sent = replace(
            request,
            temperature=None if Option.TEMPERATURE in options else request.temperature,
            seed=None if Option.SEED in options else request.seed,
            schema=schema,
        )
        self._prompt = prompts.build(request, self._room, enforced=schema is not None)
        self._asked = str(self._prompt)

    def _show(self, so_far: str) -> None:
        unsure = self._quirks.may_reason_unannounced
        text = reasoning.safe_to_show(so_far, self._asked, may_be_unannounced=unsure)
        if text != self._shown:
            self._shown = text
            self._on_text(text)

    def _learn_from(self, attempt: wire.ModelAttempt) -> None:
        """An option is known to be the cause only once the call has worked without it."""
        self._quirks.note_refused(self._left_out)
        # An enforced schema leaves no room for reasoning, so only prose shows whether it comes.
        if self._request.schema is None and attempt.finish == "stop" and attempt.text.strip():
            unannounced = reasoning.separate(attempt.text, self._asked).unannounced
            self._quirks.note_opening(unannounced=unannounced)

    def _accept(self, attempt: wire.ModelAttempt) -> Completion:
        schema = self._request.schema
        # litellm gets JSON from some models through a tool, and whole JSON is plainly finished.
        if attempt.finish in TOOL_CALLS and schema is None:
            raise BadInput("it stops for a tool call, where prose was asked for")
        text = answers.accept(attempt.text, schema, self._asked, self._request.reworks)
        left_out = _options(self._request) - _options(self._sent)
        return replace(self._total, text=text, left_out=", ".join(sorted(left_out)))


async def _wait_out_retry_after(server: ModelServer) -> None:
    wait = server.not_before - time.monotonic()
    if wait > LONGEST_PAUSE:
        raise Unavailable(server.busy, wait)
    await asyncio.sleep(max(0, wait))


def _options(request: Request) -> set[Option]:
    return {option for option in Option if getattr(request, option) is not None}


def _add(total: Completion, attempt: wire.ModelAttempt, prompt: prompts.ChatPrompt) -> Completion:
    """Every attempt is paid for."""
    return replace(
        total,
        text=attempt.text,
        prompt=str(prompt),
        clipped=prompt.clipped,
        tokens_in=total.tokens_in + attempt.tokens_in,
        tokens_out=total.tokens_out + attempt.tokens_out,
        cost=total_cost([total.cost, attempt.cost]),
    )


def _idle_seconds(route: Route) -> float:
    usual = LOCAL_SILENCE if route.local else HOSTED_SILENCE
    seconds = os.getenv("VOCION_MODEL_TIMEOUT") or str(usual)
    if not seconds.replace(".", "", 1).isdecimal() or not float(seconds):
        raise Unavailable("VOCION_MODEL_TIMEOUT must be a number of seconds, such as 600.")
    return float(seconds)
