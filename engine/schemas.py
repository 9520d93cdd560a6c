"""Checking values against the JSON Schemas that workspaces and tools declare."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from engine.errors import BadInput
from engine.text import Json, dumps, one_line


@lru_cache(256)
def _validator(schema: str) -> Draft202012Validator:
    # An empty registry, because the default one fetches a remote `$ref`.
    return Draft202012Validator(json.loads(schema), registry=Registry())


def check_schema(schema: Json) -> None:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise BadInput(f"not a JSON Schema at {error.json_path}: {error.message}") from error


class Mismatch(BadInput):
    """A value does not fit its schema. `path` leads to the part of it that is wrong."""

    def __init__(self, message: str, path: Sequence[str | int] = ()) -> None:
        super().__init__(message)
        self.path = path


def validate(value: Any, schema: Json, what: str) -> None:
    """Raise `Mismatch`, naming the field under `what`, unless the value fits."""
    try:
        error = best_match(_validator(dumps(schema)).iter_errors(value))
    except (Unresolvable, RecursionError) as failure:
        raise Mismatch(f"{what}: the schema has a $ref that leads nowhere.") from failure
    if error:
        message = f"{what}{error.json_path[1:]}: {one_line(error.message)}"
        raise Mismatch(message, tuple(error.absolute_path))


def with_defaults(value: Json, schema: Json) -> Json:
    defaults = {
        name: field["default"]
        for name, field in schema.get("properties", {}).items()
        if isinstance(field, dict) and "default" in field
    }
    return defaults | value
