"""One attempt at a call, through litellm.

litellm takes over a second to import, and imports more during calls. So it lives on a thread of
its own, with its own event loop, and the console's loop never waits for it.
"""

import asyncio
import json
import logging
import os
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from engine.imports import large_import
from engine.models.llm import litellm_patches
from engine.models.llm.prompts import ChatPrompt
from engine.models.llm.routes import ADDRESSES, OLLAMA, Route
from engine.models.llm.server_errors import ErrorInBody
from engine.models.request import OnText, Request
from engine.text import Json

OLLAMA_CONTEXT = 16_384  # Tokens. Fixed, because Ollama reloads the model for each new size.
LOCAL_ANSWER_TOKENS = 4096
MAX_ANSWER = 100_000  # Characters, reasoning included.
SWITCHES = {
    "LITELLM_MODE": "PRODUCTION",  # Or it loads the nearest .env, which may be a workspace's.
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
}


@dataclass
class ModelAttempt:
    text: str = ""
    began: bool = False  # The server started to answer.
    finish: str = ""  # Why the model stopped. Empty when the stream broke off.
    error: Exception | None = None
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = 0


async def attempt(
    route: Route, request: Request, prompt: ChatPrompt, idle: float, on_text: OnText
) -> ModelAttempt:
    """Cancelling this closes the request. `idle` is how long the server may stay silent."""
    loop = asyncio.get_running_loop()

    def deliver(text: str) -> None:
        if not call.cancelled():
            on_text(text)

    def tell(text: str) -> None:
        loop.call_soon_threadsafe(deliver, text)

    work = _attempt(route, _arguments(route, request, prompt), idle, tell)
    call = asyncio.run_coroutine_threadsafe(work, _own_loop())
    return await asyncio.wrap_future(call)


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_exception_handler(lambda *_: None)  # litellm's background tasks would print.
    threading.Thread(target=loop.run_forever, name="litellm", daemon=True).start()
    return loop


@cache
def _litellm() -> Any:
    os.environ.update(SWITCHES)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.001)
    try:
        with large_import():
            import litellm
    finally:
        sys.setswitchinterval(interval)
    litellm_patches.apply()
    litellm.suppress_debug_info = True
    litellm.disable_token_counter = True  # Loading a tokenizer holds up every thread too.
    litellm.disable_aiohttp_transport = True
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logging.getLogger(name).disabled = True
    return litellm


def _arguments(route: Route, request: Request, prompt: ChatPrompt) -> Json:
    arguments: Json = {
        "model": route.model,
        "messages": [dict(message) for message in prompt.messages],
        "api_base": route.url or None,
        # Given no key, litellm would send the environment's to this address.
        "api_key": route.key or ("none" if route.url or route.provider in ADDRESSES else None),
        "temperature": request.temperature,
        "seed": request.seed,
        "max_tokens": LOCAL_ANSWER_TOKENS if route.local else None,
        "stream": True,
        "stream_options": {"include_usage": True},
        "drop_params": True,  # Some models take no seed, or only one temperature.
        "max_retries": 0,
        "num_retries": 0,
    }
    if request.schema is not None:
        wanted = {"name": request.task, "schema": request.schema}
        arguments["response_format"] = {"type": "json_schema", "json_schema": wanted}
    if route.provider == OLLAMA:
        # Left alone, Ollama has room for 4,096 tokens and drops the rest without a word.
        arguments["extra_body"] = {"truncate": False, "shift": False}
        arguments |= {"model": f"ollama_chat/{route.name}", "num_ctx": OLLAMA_CONTEXT}
    return arguments


async def _attempt(route: Route, arguments: Json, idle: float, tell: OnText) -> ModelAttempt:
    litellm, result, stream = _litellm(), ModelAttempt(), None
    try:
        async with asyncio.timeout(idle) as silence:
            stream = await litellm.acompletion(**arguments, timeout=idle * 2)
            if body := await _whole_body(stream):
                _take(body, result)
            else:
                await _read(stream, result, silence, idle, tell)
    except Exception as error:
        result.error = error
    finally:
        if stream is not None:
            await stream.aclose()
    if result.began and not result.tokens_in:  # The server gave no counts, but it will charge.
        asked = sum(len(message["content"]) for message in arguments["messages"])
        result.tokens_in, result.tokens_out = asked // 4, len(result.text) // 4
    if result.began and not route.local:
        result.cost = price(route, result.tokens_in, result.tokens_out)
    return result


def price(route: Route, tokens_in: int, tokens_out: int) -> float | None:
    """US dollars, if litellm knows the model. This imports litellm: keep it off the main loop."""
    with suppress(Exception):  # A bare Exception is how litellm says that it has no price.
        return sum(_litellm().cost_per_token(route.model, tokens_in, tokens_out)) or None
    return None


async def _whole_body(stream: Any) -> bytes | None:
    """The answer of an OpenAI-compatible server that ignores `stream`, which litellm would drop."""
    response = getattr(stream.completion_stream, "response", None)
    if response is None or "event-stream" in response.headers.get("content-type", ""):
        return None
    body = await response.aread()  # If it is a stream after all, it can still be read as one.
    return body if body.lstrip().startswith(b"{") else None


def _take(whole: bytes, result: ModelAttempt) -> None:
    body = json.loads(whole)
    if not body.get("choices"):
        raise ErrorInBody({"error": body.get("error") or "its answer has no `choices`."})
    choice, usage = body["choices"][0], body.get("usage") or {}
    text = choice["message"].get("content") or ""
    result.began, result.text = True, text[:MAX_ANSWER]
    reason = "tool_calls" if choice["message"].get("tool_calls") else choice.get("finish_reason")
    finish = "stop" if litellm_patches.is_finished(reason) else reason
    result.finish = "length" if len(text) > MAX_ANSWER else finish
    result.tokens_in = usage.get("prompt_tokens") or 0
    result.tokens_out = usage.get("completion_tokens") or 0


async def _read(
    stream: Any, result: ModelAttempt, silence: asyncio.Timeout, idle: float, tell: OnText
) -> None:
    size = 0
    async for chunk in stream:
        silence.reschedule(asyncio.get_running_loop().time() + idle)
        result.began = True
        if usage := getattr(chunk, "usage", None):
            result.tokens_in, result.tokens_out = usage.prompt_tokens, usage.completion_tokens
        for choice in chunk.choices[:1]:
            text = choice.delta.content or ""
            size += len(text) + len(getattr(choice.delta, "reasoning_content", None) or "")
            if size > MAX_ANSWER:
                result.finish = "length"
                return
            if text:
                result.text += text
                tell(result.text)
            result.finish = choice.finish_reason or result.finish
