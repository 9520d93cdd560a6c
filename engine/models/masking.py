"""Keeping card numbers and passwords from a hosted model."""

import os
import re
from dataclasses import replace

from engine.errors import Unavailable
from engine.models import secrets
from engine.models.request import Request

EXPLAINED = (
    "Card numbers and passwords are hidden from you. Never ask for one. A mark such as"
    " [masked password] shows where one stood. Copy it into a quotation or a translation, but"
    " never into a reply to a customer."
)
RESTORED = "Where you need what a mark such as [secret 1] stands for, copy the mark exactly."

_MARK = re.compile(r"\[secret (\d{1,4})\]")


def is_wanted(*, is_local: bool) -> bool:
    """Only the user's environment can switch it off, and no workspace."""
    setting = os.getenv("VOCION_MASK") or "hosted"
    if setting not in ("hosted", "always", "never"):
        raise Unavailable("VOCION_MASK must be hosted, always or never.")
    return setting == "always" or (setting == "hosted" and not is_local)


class Mask:
    """One call's secrets.

    A customer's stay masked. The operator's own, such as a router's factory password in a passage,
    are put back into the answer.
    """

    def __init__(self) -> None:
        self._own: list[str] = []
        self._has_masked = False

    def over(self, request: Request) -> Request:
        def own(text: str) -> str:
            return self._hidden(text, is_own=request.schema is None)

        # A proposed answer or rule is the operator's own wording, and holds no ticket.
        own_inputs = request.inputs if request.task == "propose" else request.own_inputs
        masked = replace(
            request,
            instructions=own(request.instructions),
            guidance={title: own(text) for title, text in request.guidance.items()},
            note=own(request.note),
            inputs={
                self._hidden(name): own(text) if name in own_inputs else self._hidden(text)
                for name, text in request.inputs.items()
            },
            passages=[replace(p, title=own(p.title), text=own(p.text)) for p in request.passages],
        )
        said = [masked.instructions, EXPLAINED * self._has_masked, RESTORED * bool(self._own)]
        return replace(masked, instructions="\n\n".join(filter(None, said)))

    def restored(self, answer: str) -> str:
        own = dict(enumerate(self._own, 1))
        return _MARK.sub(lambda mark: own.get(int(mark[1]), mark[0]), answer) if own else answer

    def _hidden(self, text: str, *, is_own: bool = False) -> str:
        pieces, at = list[str](), 0
        self._has_masked |= "[masked " in text  # A summary hands its ticket's marks on.
        for start, end, name in secrets.find(text):
            if is_own:
                self._own.append(text[start:end])
            self._has_masked |= not is_own
            pieces += text[at:start], f"[secret {len(self._own)}]" if is_own else f"[masked {name}]"
            at = end
        return "".join(pieces) + text[at:]
