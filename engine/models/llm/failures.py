"""What a failed attempt means: whether to try again, and what to tell the user."""

import re
from dataclasses import dataclass

from engine.models.llm import server_errors
from engine.models.llm.quirks import Option
from engine.models.llm.routes import OLLAMA, Route
from engine.models.llm.server_errors import ServerError
from engine.models.llm.wire import ModelAttempt
from engine.models.request import Request
from engine.text import one_line


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


# Vendors report most of these with status 400, 403 or 500, so only their words tell them apart.
MODERATED = _any_of(
    "moderation",
    "(input|prompt|content|message|request) ((was|is|has been) (flagged|blocked)|flagged)",
    "content[ _](policy|filter|management)",
    "guardrail",
    "usage (guidelines|polic)",
    "safety[ _](check|system|filter)",
    "prompt injection",
)
SPENT = _any_of(
    "credit balance",
    r"(usage|spend\w*|key|hard)[ _](limit|cap|alert)",
    "insufficient[ _](quota|credit|balance|funds)",
    "budget.{0,20}exceeded",
    "enable billing|billing_not_active",
)
BAD_KEY = _any_of(
    "(key|token) (has |is )?(expired|not valid|invalid)",
    "(invalid|incorrect|expired)[ _](api[ _]?)?key",
)
BARRED = _any_of("organization.{0,20}(disabled|restricted|blocked)", "location is not supported")
NO_MODEL = _any_of(
    "LLM Provider NOT provided",
    "model[ _](not[ _](found|exist)|decommissioned)",
    "(invalid|not a valid)[ _]model",
)
UNLOADED = _any_of(
    "no models? (is |are )?loaded",
    "model.{0,40}(unloaded|not loaded)",
    "(failed|unable) to load (the )?model(?! vocabulary)",
    "loading model",
    "requires more system memory",
    "runner process has terminated",
    "waiting for llama runner",
)
OVERLOADED = _any_of("overloaded", "(over|at) capacity", "rate[ _]limit")
BUSY_STATUSES = (408, 429, 498, 502, 503, 504, 520, 521, 522, 523, 524, 529)
TOO_LONG = _any_of("context[ _]?(length|size|window)", "too long", "too many tokens")
OUT_OF_RANGE = _any_of("range", "between", "less than", "at most", "maximum")
REFUSED_OPTIONS = {
    Option.TEMPERATURE: _any_of(r"\btemperature\b"),
    Option.SEED: _any_of(r"\b(random_)?seed\b"),
    Option.SCHEMA: _any_of(
        "schema", "response_format", "grammar", "required for format", "unexpectedly stopped"
    ),
}
ENDINGS = {"length": "was cut off", "content_filter": "refused to answer"}
TOOL_CALLS = ("tool_calls", "function_call")


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    waits: bool = False  # The fault is not this request's, so the work should wait for the cure.
    again: bool = False  # Another attempt may work.
    retry_after: float | None = None
    blames: frozenset[Option] = frozenset()  # The request may work without these.


def explain(route: Route, sent: Request, attempt: ModelAttempt, idle: float) -> Failure | None:
    """None if the model ended its turn, whether with an answer or with a tool call."""
    model, error, finish = route.model, attempt.error, attempt.finish
    if isinstance(error, TimeoutError):
        cure = "If it is only slow, raise VOCION_MODEL_TIMEOUT."
        return Failure(f"{model} was silent for {idle:g} s. {cure}", waits=not attempt.began)
    if finish in ENDINGS:
        return Failure(f"{model} {ENDINGS[finish]}. Retry, or answer by hand.")
    if finish == "insufficient_system_resource":  # This is how DeepSeek reports an overload.
        return Failure(f"{model} is busy, and broke off its answer.", waits=True, again=True)
    cut_off = f"{model} was cut off before the end of its answer"
    if error:
        fault = server_errors.read(error, route.key)
        if fault.connection_failed:
            return Failure(f"{cut_off}.", again=True) if attempt.began else _unreachable(route)
        if failure := _too_much_or_forbidden(route, fault) or _must_wait(route, fault):
            return failure
        if not attempt.began:
            message = f"{model} failed: {fault.message}"
            return Failure(message, again=fault.status >= 500, blames=_blamed(fault, sent))
    if error or finish not in ("stop", *TOOL_CALLS):
        return Failure(f"{cut_off} ({one_line(finish, 60) or 'no reason given'}).", again=True)
    return None


def _unreachable(route: Route) -> Failure:
    start = "Start it with `ollama serve`" if route.provider == OLLAMA else "Start the server"
    cure = f"{start if route.nearby else 'Check the network'}, or run {_connect(route)}."
    return Failure(f"Cannot reach {route.model} at {route.host}. {cure}", waits=True, again=True)


def _too_much_or_forbidden(route: Route, fault: ServerError) -> Failure | None:
    """Faults of this one prompt. Were they to wait, it would hold up every ticket behind it."""
    model, status, words = route.model, fault.status, fault.words
    if status not in (401, 402, 404, *BUSY_STATUSES) and MODERATED.search(words):
        return Failure(f"{model} refused this text: {fault.message}")
    # With 429, OpenAI says "Request too large" of a prompt that passes a whole minute's quota.
    too_long = status not in BUSY_STATUSES and TOO_LONG.search(words)
    if too_long or status == 413 or "Request too large" in words:
        cure = "Give it a larger context, shorten the instructions, or use another model."
        return Failure(f"The prompt is too long for {model}. {cure}")
    return None


def _must_wait(route: Route, fault: ServerError) -> Failure | None:
    """Faults of the account or the server, which every other ticket would meet too."""
    model, status, words, said = route.model, fault.status, fault.words, fault.message
    if status in BUSY_STATUSES or OVERLOADED.search(words):
        message = f"{model} is busy or over its quota: {said}"
        return Failure(message, waits=True, again=True, retry_after=fault.retry_after)
    if status == 402 or SPENT.search(words):
        message = f"The account for {model} is out of credit, or at its spend limit: {said}"
    elif BARRED.search(words):
        message = f"{route.host} does not serve this account: {said}"
    elif status in (401, 403) or BAD_KEY.search(words):
        # What the server said is left out, because some quote part of the key.
        other = "" if route.source == "stored" else f", or correct {route.variable}_API_KEY"
        cure = f"Run `vocion connect model {model} --ask-key`{other}."
        message = f"{route.host} refused the key for {model}. {cure}"
    elif UNLOADED.search(words):
        message = f"{model} is not loaded at {route.host}: {said}"
    elif status == 404 or NO_MODEL.search(words):
        cure = f"Run `ollama pull {route.name}`" if route.provider == OLLAMA else "Check its name"
        message = f"{route.host} has no model {model}. {cure}, or run {_connect(route)}."
    else:
        return None
    return Failure(message, waits=True)


def _blamed(fault: ServerError, sent: Request) -> frozenset[Option]:
    named = {option for option, words in REFUSED_OPTIONS.items() if words.search(fault.words)}
    # A temperature that is too high is the user's to correct. Replay and eval send 0 unasked.
    if sent.temperature and OUT_OF_RANGE.search(fault.words):
        named.discard(Option.TEMPERATURE)
    return frozenset(named)


def _connect(route: Route) -> str:
    return f"`vocion connect model {route.model}`"
