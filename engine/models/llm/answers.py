"""Telling an answer from nonsense."""

import json
import re
from typing import NoReturn

from engine import schemas
from engine.errors import BadInput
from engine.models.llm import reasoning
from engine.text import Json, valid

FENCE = re.compile(r"```(?:[\w-]*[ \t]*\r?\n|json\b|(?=\s*\{))(((?!```).)*)```", re.DOTALL)
COPIED = re.compile(r'^<data(-\w{16})? name="', re.M)  # It opens a block of the prompt.
# What small models write when they mean to call a tool, or to answer a program.
MACHINE = re.compile(
    r"""\A(\[\s*)?\{\s*(["'][^\n]*["']\s*:|\})  # JSON, even if broken
    | \A\[\s*("[^\n]*"\s*[,\]]|\]\Z)
    | \A\[?[\w.]+\(\s*(\w+\s*=|[{"']|\)\]?\Z)  # gmail.send(to=...)
    | "(name|tool|function|action)"\s*:\s*"[^"\n]*"\s*,\s*"(arguments|parameters|args|input)"\s*:
    | "tool_calls"\s*: | <\|?(tool_call|tool_use|function_call|python_tag) | <function= | <invoke\b
    | \[TOOL_(CALLS|REQUEST)\] | ```tool_(code|call)""",
    re.VERBOSE,
)


def accept(raw: str, schema: Json | None, prompt: str = "", reworks: str = "") -> str:
    """The answer's text without any reasoning, or `BadInput` saying what is wrong with it."""
    text = valid(raw.strip())
    if schema is None or not _is_json(text):  # A marker inside a JSON string is only text.
        parts = reasoning.separate(text, prompt)
        if parts.unfinished:
            raise BadInput("it ends in the middle of its reasoning")
        text = parts.answer.rstrip()
    if fenced := FENCE.fullmatch(text):
        text = fenced[1].strip()
    if schema is None and text.endswith("\n</data>"):
        # A small model may give its new version of an input in that input's own block.
        text = text.removesuffix("</data>").rpartition(f'<data name="{reworks}">\n')[2].strip()
    if not text:
        raise BadInput("it is empty")
    if schema is None:
        if MACHINE.search(text) or _ends_in_json(text):
            raise BadInput("it is JSON or a tool call, where prose was asked for")
        if COPIED.search(text):
            raise BadInput("it copies the material with its <data> tags")
        return text
    if not text.startswith("{") and len(blocks := FENCE.findall(text)) == 1:
        text = blocks[0][0].strip()  # Words around the one block are the model's chatter.
    if not _is_json(text):
        raise BadInput("it is not JSON")
    schemas.validate(json.loads(text), schema, "answer")
    return text


def _ends_in_json(text: str) -> bool:
    """One line of preamble, such as "Here is the reply:", and then nothing but JSON."""
    rest = text.partition(":")[2].strip() if ":" in text.partition("\n")[0] else ""
    fenced = FENCE.fullmatch(rest)
    rest = fenced[1].strip() if fenced else rest
    return rest.endswith("}") and bool(MACHINE.match(rest))


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_constant=_refuse)
    except (ValueError, RecursionError):
        return False
    return True


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)
