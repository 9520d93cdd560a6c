"""What a server really answered, recovered from the exception that litellm made of it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from engine.retry_after import retry_after
from engine.text import one_line


class ErrorInBody(Exception):
    """An error that came with status 200."""

    def __init__(self, body: object) -> None:
        super().__init__(body)
        self.body = body


class _Body(msgspec.Struct):
    """The fields of an error that are read. Vendors agree on the type of none of them."""

    message: object = ""
    detail: object = ""  # Servers built on FastAPI have this in place of a message.
    type: object = ""
    code: object = ""
    status: object = ""
    param: object = ""
    metadata: object = None


@dataclass(frozen=True, slots=True)
class ServerError:
    status: int
    message: str  # Safe to show: one line, without the key.
    words: str  # The message and its codes, without the fields that quote the prompt.
    retry_after: float | None
    connection_failed: bool


def read(error: Exception, key: str) -> ServerError:
    """litellm rewrites statuses, such as 529 to 500. The innermost cause has the real one."""
    import httpx

    causes = _causes(error)
    statuses = (getattr(cause, "status_code", None) for cause in causes)
    status = next((each for each in statuses if isinstance(each, int) and each >= 400), 0)
    bodies = (_parse(each) for cause in causes for each in _bodies(cause))
    body = next(filter(None, bodies), _Body())
    if isinstance(body.code, int) and 400 <= body.code < 600:
        status = body.code  # An error in mid-stream has no status but this.
    if isinstance(body.detail, list):  # Each entry's `input` is left out, as it quotes the prompt.
        entries = (each for each in body.detail if isinstance(each, dict))
        body.detail = "; ".join(f"{each.get('loc')}: {each.get('msg')}" for each in entries)
    message = _harmless(str(body.message or body.detail or error), key)
    codes = [str(each or "") for each in (body.type, body.code, body.status, body.param)]
    if isinstance(body.metadata, dict):  # OpenRouter's tells of its provider or its moderation.
        if relayed := _parse(body.metadata.get("raw")):
            message += f": {_harmless(str(relayed.message), key)}"
        if "flagged_input" in body.metadata:
            codes.append("moderation")
    return ServerError(
        status,
        one_line(message),
        " ".join([message, *codes]),
        _retry_after(causes),
        any(isinstance(cause, httpx.TransportError) for cause in causes),
    )


def _causes(error: BaseException | None) -> list[BaseException]:
    """The innermost comes first."""
    found: list[BaseException] = []
    while error and error not in found:
        found.insert(0, error)
        error = error.__cause__ or error.__context__
    return found


def _bodies(cause: BaseException) -> Iterator[object]:
    """Each of litellm's clients keeps the response's body under another name."""
    yield from (getattr(cause, name, None) for name in ("body", "text", "message"))
    with suppress(AttributeError, RuntimeError):  # It has no response, or that was never read.
        yield cause.response.text  # type: ignore[attr-defined]


def _parse(body: object) -> _Body | None:
    if isinstance(body, str | bytes):
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    if isinstance(body, list) and body:  # Google wraps its error in a list.
        body = body[0]
    if not (isinstance(body, dict) and body):
        return None
    error = body.get("error", body)
    return msgspec.convert(error if isinstance(error, dict) else body | {"message": error}, _Body)


def _harmless(text: str, key: str) -> str:
    text = text.replace(key, "[key]") if key else text
    text = re.sub(r"(?<=//)[^/\s]*@", "", re.split(r"\nTraceback| Received Chunk=", text)[0])
    return re.sub(r"^(\S*(Error|Exception)(: | - ))+", "", text)


def _retry_after(causes: list[BaseException]) -> float | None:
    for cause in causes:
        headers = getattr(getattr(cause, "response", None), "headers", None)
        if headers and "retry-after" in headers:
            return retry_after(headers)
    return None
