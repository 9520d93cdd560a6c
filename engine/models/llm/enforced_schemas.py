"""Which schema a server is asked to enforce. The answer is always checked against the whole one."""

import re
from collections.abc import Iterator
from copy import deepcopy

from referencing.jsonschema import DRAFT202012

from engine.models.llm.routes import Route
from engine.text import Json

# Anchored at both ends, and made only of plain characters, sets and small counts.
SIMPLE_PATTERN = re.compile(r"\^((\[[\w-]+\]|[\w#-])([+*?]|\{\d\d?(,\d?\d?)?\})?)+\$", re.ASCII)


def enforceable(route: Route, schema: Json) -> Json | None:
    """None where the schema can only be described in the prompt.

    Two faults are avoided from the start: one gives no error, and the other can kill the server.
    """
    is_claude = route.provider == "anthropic" or "claude" in route.name
    if is_claude and any(map(_is_open_object, _parts(schema))):
        return None  # Claude enforces only closed objects, so litellm would close it.
    if route.local:
        # `\d` crashes Ollama's model runner, and a lookahead crashes the whole server.
        schema = deepcopy(schema)
        for part in _parts(schema):
            pattern = str(part.pop("pattern", "")).replace(r"\d", "[0-9]")
            if SIMPLE_PATTERN.fullmatch(pattern):
                part["pattern"] = pattern
    return schema


def _parts(schema: object) -> Iterator[Json]:
    if isinstance(schema, dict):
        yield schema
        for part in DRAFT202012.subresources_of(schema):
            yield from _parts(part)


def _is_open_object(schema: Json) -> bool:
    """Whether the model is meant to choose the names of its keys."""
    if "patternProperties" in schema:
        return True
    if "additionalProperties" in schema:
        return schema["additionalProperties"] is not False
    return "object" in schema.get("type", ()) and not schema.get("properties")
