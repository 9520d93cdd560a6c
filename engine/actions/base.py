"""What an action must provide to sit behind the gate."""

from typing import Protocol

from engine.domain.call import Call, Risk
from engine.text import Json


class Action(Protocol):
    name: str
    description: str
    risk: Risk
    schema: Json  # JSON Schema of the arguments that a model or an outside agent may give.

    def prepare(self, arguments: Json, *, reply: bool) -> Json:
        """The arguments exactly as they will be shown, judged and run, or `BadInput`.

        `reply` is true when the call answers a ticket. This runs inside a transaction, so it does
        no I/O, and preparing its own result changes nothing.
        """

    async def perform(self, call: Call) -> Json:
        """Make the call once, and return its result.

        Raises `Unavailable` when nothing happened and a later try may work, `Uncertain` when the
        effect may exist, and any other `VocionError` when the service refused.
        """

    async def recover(self, call: Call) -> Json | None:
        """After a crash or a lost response: the effect's result, or None if a repeat is safe.

        Raises `Uncertain` when a person must choose, and `Unavailable` when it cannot look now.
        """
