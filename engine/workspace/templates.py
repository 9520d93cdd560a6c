"""`{{input.x}}` and `{{steps.name.output.y}}` references in workflow steps."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine.text import Json

Key = tuple[str | int, ...]  # The path to a value within a file.
REFERENCE = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")


def leaves(value: object, path: Key = ()) -> Iterator[tuple[Key, object]]:
    """Everything in a value that is neither a list nor a mapping, each with its path."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def references(template: object) -> Iterator[list[str]]:
    """The path of each reference in a value, however deep."""
    for _, leaf in leaves(template):
        if isinstance(leaf, str):
            yield from (path.split(".") for path in REFERENCE.findall(leaf))


def render(template: Any, scope: Json) -> Any:
    """Fill in references, in one pass: text that a value brings along is never expanded."""
    if isinstance(template, dict):
        return {key: render(value, scope) for key, value in template.items()}
    if isinstance(template, list):
        return [render(value, scope) for value in template]
    if not isinstance(template, str):
        return template
    if lone := REFERENCE.fullmatch(template):
        return look_up(lone[1], scope)
    return REFERENCE.sub(lambda found: as_text(look_up(found[1], scope)), template)


def as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def look_up(path: str, value: object) -> object:
    """What a path such as `input.to` leads to within a value, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value
