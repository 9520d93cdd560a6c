"""What a server really answered, recovered from the exception that litellm made of it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from engine.retry_after import retry_after
from engine.text import Json, one_line


class ErrorInBody(Exception):
    """An error that came with status 200."""

    def __init__(self, body: object) -> None:
        super().__init__(body)
        self.body = body


@dataclass(frozen=True, slots=True)
class Refusal:
    status: int
    message: str  # Safe to show: one line, without the key.
    words: str  # The message and its codes, without the fields that quote the prompt.
    retry_after: float | None
    connection_failed: bool


def read(error: Exception, key: str) -> Refusal:
    """litellm rewrites statuses, such as 529 to 500. The innermost cause has the real one."""
    import httpx

    causes = _causes(error)
    statuses = (getattr(cause, "status_code", None) for cause in causes)
    status = next((each for each in statuses if isinstance(each, int) and each >= 400), 0)
    details = next(filter(None, map(_details, causes)), {})
    if isinstance(code := details.get("code"), int) and 400 <= code < 600:
        status = code  # An error in mid-stream has no status but this.
    message = _harmless(str(details.get("message") or error), key)
    metadata = details.get("metadata")
    if isinstance(metadata, dict) and metadata.get("raw"):  # OpenRouter relays its provider's.
        message += f": {_harmless(str(_parse(metadata['raw']).get('message', '')), key)}"
    codes = (str(details.get(name) or "") for name in ("type", "code", "status", "param"))
    return Refusal(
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


def _details(cause: BaseException) -> Json:
    """Each of litellm's clients keeps the response's body under another name."""
    bodies = (_parse(getattr(cause, name, None)) for name in ("body", "text", "message"))
    return next(filter(None, bodies), {})


def _parse(body: object) -> Json:
    if isinstance(body, str | bytes):
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    if not isinstance(body, dict):
        return {}
    error = body.get("error", body)
    return error if isinstance(error, dict) else body | {"message": error}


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
