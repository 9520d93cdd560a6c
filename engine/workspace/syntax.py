"""Turning bytes into JSON values: YAML as version 1.2 reads it, within limits, and frontmatter."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from engine.decoding import detect
from engine.text import one_line
from engine.workspace.templates import Key

MAX_DEPTH = 32
MAX_VALUES = 200_000  # In one file, with its aliases expanded.
MAX_FILE_BYTES = 2_000_000
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep. Flatten it."

KeyPath = Sequence[str | int]

TAG = "tag:yaml.org,2002:"
# Dates, `no`, `007` and `1:30` are absent on purpose: they stay text.
SCALARS = {
    "null": (r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    "bool": (r"true|True|TRUE|false|False|FALSE", "tTfF"),
    "int": (r"-?(0|[1-9][0-9]{0,30})", "-0123456789"),
    "float": (r"-?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)", "-.0123456789"),
    "merge": (r"<<", "<"),
}
FRONTMATTER = re.compile(r"(\s*?^---[ \t]*\n.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
PAIR = re.compile(r"\\\\|(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})", re.IGNORECASE)
# An address or a pattern that lacks its quotes, as in {sender: @example.com} or *@example.com.
BARE_PATTERN = re.compile(
    r"(?:[\[{](?:.*[:,])? *(?=@)|[-:,\[] *(?=\*))([@*][^\s,\]}'\"]+) *(?:[,\]}#]|$)"
)
PASTED_SPACE = re.compile(r" *(- ?)?([\w-]+:)?\xa0")
KEY_AND_TEXT = re.compile(r"\s*(?:- )?([\w-]+):\s+([^\s'\"].*)")


class Malformed(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


def _float(_: Loader, node: yaml.Node) -> float | str:
    number = float(node.value)
    return number if math.isfinite(number) else str(node.value)


for _name, (_pattern, _first) in SCALARS.items():
    Loader.add_implicit_resolver(TAG + _name, re.compile(rf"(?:{_pattern})\Z"), list(_first))
Loader.add_constructor(TAG + "float", _float)
Loader.add_constructor(TAG + "merge", lambda _, node: node.value)


def decode(data: bytes) -> str:
    """A file's text, with no byte order mark and with `\\n` line ends."""
    if len(data) > MAX_FILE_BYTES:
        raise Malformed(1, f"the file is over {MAX_FILE_BYTES // 10**6} MB. Split or shorten it.")
    try:
        return detect(data).decode(data, "strict").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Malformed(line, "the file is not text. Save it with the encoding UTF-8.") from error


def split_frontmatter(text: str) -> tuple[str, str]:
    """The YAML, from the file's first line so that line numbers hold, and the text below it."""
    found = FRONTMATTER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def read_yaml(text: str) -> Any:
    try:
        _screen(text)
        return yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text.split("\n")) from error
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        cure = "Remove it, and save the file as UTF-8."
        raise Malformed(line, f"bad YAML: there is a control character. {cure}") from error


def json_as_yaml(text: str) -> str:
    """JSON is YAML, but for the way it escapes an emoji: as two halves."""
    return PAIR.sub(lambda found: json.loads(f'"{found[1]}"') if found[1] else found[0], text)


def lines(text: str) -> dict[Key, int]:
    """The line of every key and list item, in a text that `read_yaml` accepts."""

    def walk(node: yaml.Node | None, path: Key) -> Iterator[tuple[Key, int]]:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                yield (*path, key.value), key.start_mark.line + 1
                yield from walk(value, (*path, key.value))
        elif isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                yield (*path, index), item.start_mark.line + 1
                yield from walk(item, (*path, index))

    return dict(walk(yaml.compose(text, Loader), ()))


def _screen(text: str) -> None:
    """Refuse what would be slow, endless or ambiguous to build, before building anything."""
    anchors: dict[str, tuple[int, int]] = {}  # Name → its values, and its height.
    stack = [_OpenCollection(None, 0, is_mapping=False)]
    total = 0
    for event in yaml.parse(text, Loader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.CollectionEndEvent):
            done = stack.pop()
            stack[-1].height = max(stack[-1].height, done.height + 1)
            if done.anchor:
                anchors[done.anchor] = (total - done.start, done.height + 1)
        if not isinstance(event, yaml.NodeEvent):
            continue
        if getattr(event, "tag", None) not in (None, TAG + "str"):
            raise Malformed(line, "YAML tags are not read. Quote a text that starts with `!`.")
        stack[-1].add_child(event, line)
        size, height = 1, 0
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                cure = "Quote a text that starts with `*`."
                raise Malformed(line, f"*{event.anchor} names no earlier, whole value. {cure}")
            size, height = anchors[event.anchor]
            stack[-1].height = max(stack[-1].height, height)
        elif isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            stack.append(_OpenCollection(event.anchor, total, is_mapping=is_mapping))
        elif isinstance(event, yaml.ScalarEvent):
            size += len(event.value) // 100  # A long text counts as many, since aliases repeat it.
            if event.anchor:
                anchors[event.anchor] = (size, 0)
        total += size
        if len(stack) - 1 + height > MAX_DEPTH:
            raise Malformed(line, TOO_DEEP)
        if total > MAX_VALUES:
            cure = "Split the file, or use fewer aliases."
            raise Malformed(line, f"the file holds more than {MAX_VALUES:,} values. {cure}")


class _OpenCollection:
    """A list or mapping whose end is still to come."""

    def __init__(self, anchor: str | None, start: int, *, is_mapping: bool) -> None:
        self.anchor, self.start, self.is_mapping = anchor, start, is_mapping
        self.keys: dict[str, int] = {}
        self.height = self.children = 0

    def add_child(self, event: yaml.NodeEvent, line: int) -> None:
        self.children += 1
        if not (self.is_mapping and self.children % 2):
            return
        if not isinstance(event, yaml.ScalarEvent):
            raise Malformed(line, "a key must be text. Quote a template, as in '{{input.to}}'.")
        if first := self.keys.get(event.value):
            key = one_line(event.value, 60)
            raise Malformed(line, f"`{key}` is already set on line {first}. Keep one of the two.")
        self.keys[event.value] = line


def _explain(error: yaml.MarkedYAMLError, rows: list[str]) -> Malformed:
    problem = error.problem or ""
    unclosed = "end of stream" in problem or any(
        words in (error.context or "") for words in ("flow sequence", "flow mapping", "simple key")
    )
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    line = min(mark.line + 1 if mark else 1, len(rows))
    row = rows[line - 1]
    if "nesting depth" in problem:  # The scanner looks ahead, and may meet its own limit first.
        return Malformed(line, TOO_DEEP)
    if "\t" in row[: len(row) - len(row.lstrip())]:
        cure = "Indent with spaces, not tabs."
    elif row.startswith("```"):
        cure = "Remove the ``` lines, which belong to Markdown."
    elif pasted := [at for at, each in enumerate(rows[:line], 1) if PASTED_SPACE.match(each)]:
        line, cure = pasted[-1], "This line has a no-break space. Type a plain one."
    elif "duplicate anchor" in (error.context or ""):
        problem, cure = "this anchor is already defined", "Rename it."
    elif "another document" in problem:
        problem, cure = "a second document starts here", "Give it a file of its own."
    elif bare := BARE_PATTERN.search(row[:200]):
        cure = f"Quote the pattern, as in '{bare[1]}'."
    elif (found := KEY_AND_TEXT.fullmatch(row)) and re.search(r":( |$)|^[@`%]|^{{", found[2]):
        quoted = one_line(found[2], 120).replace("'", "''")
        cure = f"Quote the text: {found[1]}: '{quoted}'"
    else:
        cure = "Check the indentation, colons, quotes and brackets here."
    return Malformed(line, f"bad YAML: {problem}. {cure}")
