"""The operator's signature, which the engine adds and no model gets to change."""

import re

# It holds the signature's place in a text that goes on below it, as with a postscript.
PLACE = "[signature]"


def has(text: str, signature: str) -> bool:
    return _last(text, signature) is not None


def taken_off(text: str, signature: str) -> str:
    if not (found := _last(text, signature)):
        return text
    above, below = text[: found.start()], text[found.end() :]
    return f"{above}{PLACE}{below}" if below.strip() else above.rstrip()


def put_on(text: str, signature: str) -> str:
    if PLACE in text:
        return signature.join(part.replace(PLACE, "") for part in text.rsplit(PLACE, 1)).strip()
    if text.endswith(signature):
        return text
    return text + ("\n" if text.endswith(",") else "\n\n") + signature


def _last(text: str, signature: str) -> re.Match[str] | None:
    """Only whole lines are a signature, because a sentence may name the business too."""
    found = list(re.finditer(rf"^{re.escape(signature)}[ \t]*$", text, re.M)) if signature else []
    return found[-1] if found else None
