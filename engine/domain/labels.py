"""A ticket's labels: each has a name, and one of the values that its skill declares."""

import re
from typing import NamedTuple, TypeAlias

Labels: TypeAlias = dict[str, str]

PRIORITY = "priority"  # A label of this name also sets the ticket's priority.


def described(labels: Labels, between: str = ", ") -> str:
    return between.join(f"{name}: {value}" for name, value in labels.items())


class LabelFilter(NamedTuple):
    """It lets through the tickets with this value, under this name or else under any."""

    name: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "LabelFilter":
        """From `topic=billing`, `topic: billing` or `billing`."""
        named = re.fullmatch(r"([\w-]+) *[=:] *(.+)", text.strip())
        return cls(named[1], named[2]) if named else cls("", text.strip())

    def __str__(self) -> str:
        return f"{self.name}: {self.value}" if self.name else self.value

    def fits(self, labels: Labels) -> bool:
        name, value = self.name.casefold(), self.value.casefold()
        return any(name in ("", n) and value == v.casefold() for n, v in labels.items())
