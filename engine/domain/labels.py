"""A ticket's labels: each has a name, and one of the values that its skill declares."""

from typing import TypeAlias

Labels: TypeAlias = dict[str, str]

PRIORITY = "priority"  # A label of this name also sets the ticket's priority.


def described(labels: Labels, between: str = ", ") -> str:
    return between.join(f"{name}: {value}" for name, value in labels.items())
