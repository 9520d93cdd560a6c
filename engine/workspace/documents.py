"""Reading one file into a model, with a line and a cure for everything that is wrong in it."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import ErrorDetails

from engine.decoding import detect
from engine.domain.problem import Problem
from engine.text import Json, one_line
from engine.workspace import syntax
from engine.workspace.models import SLUG
from engine.workspace.syntax import KeyPath, Malformed
from engine.workspace.templates import Key

M = TypeVar("M", bound=BaseModel)

CUT_SHORT = re.compile(r"""\s*(- )?[\w-]+: +[^\s'"|>#\[{][^#]* #[\d{]""")
EXPECTED = {
    "string_type": "text. Put it in quotes",
    "list_type": "a list, as in [one, two]",
    "dict_type": "`key: value` lines",
    "model_type": "`key: value` lines",
    "model_attributes_type": "`key: value` lines",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}
# Keys that decide what reaches a customer, so that a slip in one is an error.
WIRING = ("skills", "workflows", "routes", "reads", "gives")
# What to write for a key whose name does not say it.
EXAMPLES = {"version": "1", "orgId": "my-company", "trigger": "{type: manual}"}


class ParsedFile:
    """A YAML or JSON file, or a Markdown file's frontmatter, which knows the line of each key."""

    def __init__(self, file: str, data: bytes, *, lists: bool = False) -> None:
        self.file = file
        self.yaml = self.body = ""
        self.body_line = 1  # Where the text below the frontmatter starts.
        self.value: Any = None  # A mapping, or with `lists` also a list. None if unreadable.
        self.problems: list[Problem] = []
        try:
            self._read(syntax.decode(data), lists)
            self.problems += detect(data).warnings(file)
        except Malformed as error:
            self.problems.append(Problem("error", file, error.line, str(error)))

    def _read(self, text: str, lists: bool) -> None:
        if self.file.lower().endswith(".json"):
            text = syntax.json_as_yaml(text)
        elif self.file.lower().endswith(".md"):
            breaks = text.count("\n")
            text, self.body = syntax.split_frontmatter(text)
            self.body_line += breaks - self.body.count("\n")
            if not text and self.body.lstrip().startswith("---"):
                raise Malformed(1, "the frontmatter is never closed. Add a `---` line below it.")
            if not text:
                cure = "Start it with slug, name and description between two `---` lines."
                raise Malformed(1, f"the file has no frontmatter. {cure}")
        value = syntax.read_yaml(text)
        if not (isinstance(value, dict | None) or (lists and isinstance(value, list))):
            cure = "Write keys and values, with a plain space after each colon."
            if isinstance(value, list) and self.file.startswith("workflows/"):
                cure = (
                    "Put it under `steps:`, and add `slug`, `name` and `trigger: {type: manual}`."
                )
            raise Malformed(1, f"this is a list or bare text. {cure} Comments start with #.")
        self.value, self.yaml = {} if value is None else value, text
        if cut := [at for at, row in enumerate(text.split("\n"), 1) if CUT_SHORT.match(row)]:
            message = "YAML drops the text from ` #` on, as a comment. Put the value in quotes."
            for line in set(self._lines.values()).intersection(cut):
                self.problems.append(Problem("warning", self.file, line, message))

    @cached_property
    def _lines(self) -> dict[Key, int]:
        return syntax.lines(self.yaml)

    def line(self, path: KeyPath) -> int:
        """The line of a key, or of the nearest one around it that the file has."""
        prefixes = (tuple(path[:end]) for end in range(len(path), 0, -1))
        return next((self._lines[each] for each in prefixes if each in self._lines), 1)

    def error(self, path: KeyPath, message: str) -> Problem:
        return Problem("error", self.file, self.line(path), message)

    def warning(self, path: KeyPath, message: str) -> Problem:
        return Problem("warning", self.file, self.line(path), message)

    def validate(
        self, model: type[M], value: Json, *, strict: bool = False
    ) -> tuple[M | None, list[Problem]]:
        """The model, if it can be made. Unknown keys are left out, and are errors if `strict`."""
        problems: list[Problem] = []
        guessed: set[Key] = set()

        def prune(annotation: Any, value: Any, path: Key) -> Any:
            if isinstance(value, list):
                return [prune(annotation, item, (*path, at)) for at, item in enumerate(value)]
            if not (shape := isinstance(value, dict) and _shape_for(annotation, value.get("type"))):
                return value
            keys, kept = keys_of(shape), {}
            exact = strict or getattr(shape, "exact", False)
            for key, item in value.items():
                if key in keys:
                    # A key with nothing after it is absent. `strict` allows that only of a section.
                    if item is not None or (strict and not any(_models_in(keys[key].annotation))):
                        kept[key] = prune(keys[key].annotation, item, (*path, key))
                elif note := getattr(shape, "notes", {}).get(key):
                    problems.append(Problem(note[0], self.file, self.line((*path, key)), note[1]))
                elif key not in getattr(shape, "ignored", ()):
                    guess = nearest(key, keys.keys() - value.keys())
                    needed = guess and keys[guess].is_required()
                    if guess and needed:  # One error says both that it is unknown and missing.
                        guessed.add((*path, guess))
                    is_unwired = guess in WIRING and guess in (key.lower(), f"{key.lower()}s")
                    report = self.error if exact or needed or is_unwired else self.warning
                    cure = f"Did you mean `{guess}`?" if guess else f"Keys: {', '.join(keys)}."
                    if "\xa0" in key:
                        cure = "It has a no-break space. Type a plain one."
                    problems.append(report((*path, key), f"unknown key {quote(key)}. {cure}"))
            return kept

        value = prune(model, value, ())
        try:
            return model.model_validate(value), problems
        except ValidationError as failure:
            found: dict[Key, ErrorDetails] = {}
            for error in failure.errors(include_url=False):
                found.setdefault(_path_of(error, value), error)  # A union fails once a member.
        inner = {path[:end] for path in found for end in range(len(path))}
        return None, problems + [
            self.error(path, _explain(path, error))
            for path, error in found.items()
            if path not in guessed and not (path in inner and error["type"] == "literal_error")
        ]


def parse(model: type[M], data: bytes, file: str) -> tuple[M | None, list[Problem]]:
    """A YAML file as a model, or None if any problem is an error."""
    document = ParsedFile(file, data)
    if document.value is None:
        return None, document.problems
    parsed, problems = document.validate(model, document.value)
    return None if failed(problems) else parsed, document.problems + problems


def frontmatter(text: str) -> tuple[Json, str]:
    """A text's frontmatter and the rest. If the top is no valid frontmatter, all of it is text."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    head, body = syntax.split_frontmatter(text)
    if not head:
        return {}, text
    try:
        value = syntax.read_yaml(head)
        return (value or {}, body) if isinstance(value, dict | None) else ({}, text)
    except Malformed:
        # People type `subject: Re: my order`, which is not YAML, but is clear.
        rows = [row.partition(":") for row in head.strip().split("\n")[1:] if row.strip()]
        if all(colon and key.replace("-", "_").isidentifier() for key, colon, _ in rows):
            return {key: value.strip().strip("'\"") for key, _, value in rows}, body
        return {}, text


def failed(problems: list[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


def errors(problems: list[Problem]) -> str:
    return "\n".join(str(problem) for problem in problems if problem.severity == "error")


def quote(value: object) -> str:
    return f"`{one_line(str(value), 60)}`"


def nearest(word: str, known: Collection[str]) -> str | None:
    folded = {each.lower(): each for each in known}
    return next((folded[m] for m in get_close_matches(word[:80].lower(), folded, 1, 0.7)), None)


def suggest(word: str, known: Collection[str], otherwise: str = "") -> str:
    """The cure for a name that is not among the known ones."""
    if guess := nearest(word, known):
        return f"Did you mean `{guess}`?"
    listed = f"Known: {one_line(', '.join(sorted(known)), 240)}." if known else ""
    return f"{listed} {otherwise}".strip()


@cache
def keys_of(model: type[BaseModel]) -> dict[str, FieldInfo]:
    """The keys that a file may set. The fields that the loader sets are not in the schema."""
    return {
        field.alias or name: field
        for name, field in model.model_fields.items()
        if not any(type(mark) is SkipJsonSchema for mark in field.metadata)
    }


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if get_origin(annotation) not in (dict, Literal):
        for argument in get_args(annotation):
            yield from _models_in(argument)
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            yield annotation


def _shape_for(annotation: Any, tag: object) -> type[BaseModel] | None:
    """The model that a mapping must fit. Among several, the tag under its `type` says which."""
    shapes = list(_models_in(annotation))
    if len(shapes) > 1:
        tagged = (each for each in shapes if "type" in keys_of(each))
        shapes = [each for each in tagged if tag in get_args(keys_of(each)["type"].annotation)]
    return shapes[0] if shapes else None


def _path_of(error: ErrorDetails, value: Any) -> Key:
    """An error's place in the file. pydantic's own also names the members of unions."""
    path: list[str | int] = []
    *around, last = error["loc"] or ("",)
    missing = error["type"] == "missing"
    for key in around if missing else (*around, last):
        if key in value if isinstance(value, dict) else type(key) is int and type(value) is list:
            path.append(key)
            value = value[key]
    if error["type"].startswith("union_tag"):
        return (*path, "type")
    return (*path, last) if missing else tuple(path)


def _explain(path: KeyPath, error: ErrorDetails) -> str:
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)[1:]
    kind, context = error["type"], error.get("ctx", {})
    example = f", as in `{name}: {EXAMPLES[name]}`" if name in EXAMPLES else ""
    if kind in ("missing", "union_tag_not_found"):
        return f"`{name}` is missing. Add it{example}."
    if kind == "union_tag_invalid":
        if context["tag"] in ("skill", "agent"):
            return (
                f"there is no `{context['tag']}` step. List skills under an agent's `skills`; the"
                " agent starts this workflow with its draft as `{{input.body}}`."
            )
        return f"unknown type {quote(context['tag'])}. Use one of {context['expected_tags']}."
    if kind == "string_pattern_mismatch" and context["pattern"] == SLUG:
        cure = "Start with a lower-case letter, then use only a-z, 0-9, `_` and `-`."
        return f"`{name}`: {quote(error['input'])} is not a slug. {cure}"
    if kind in EXPECTED:
        return f"`{name}` must be {EXPECTED[kind]}{example}."
    if kind == "literal_error":
        return f"`{name}` cannot be {quote(error['input'])}. Use {context['expected']}."
    if kind == "too_short":
        return f"`{name}` is empty. Add at least one item."
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return (f"`{name}`: " if name else "") + message + ("" if message[-1] in ".?" else ".")
