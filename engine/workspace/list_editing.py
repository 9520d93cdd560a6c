"""Adding an item to a list in a YAML file, and changing nothing else in the file."""

import codecs
import re
from contextlib import suppress
from typing import Any

import yaml

from engine.workspace import syntax

APPEND = "$append"  # In an override of the base pack, the key that adds to an inherited list.


def with_item(data: bytes, key: str, item: str) -> bytes | None:
    """None if the file is written in a way that cannot be edited safely.

    If the file lacks the key, the list is taken to be inherited.
    """
    with suppress(syntax.Malformed, yaml.YAMLError):
        text = syntax.decode(data)
        before = syntax.read_yaml(text)
        edited = _edit(text, key, item)
        if syntax.read_yaml(edited) == before | {key: _extended(before.get(key), item)}:
            mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
            return mark + edited.replace("\n", "\r\n" if b"\r" in data else "\n").encode()
    return None


def _extended(old: Any, item: str) -> object:
    if isinstance(old, list):
        return [*old, item]
    return (old or {}) | {APPEND: [*(old or {}).get(APPEND, []), item]}


def _edit(text: str, key: str, item: str) -> str:
    node = _child(yaml.compose(text, yaml.SafeLoader), key)
    if node is None:
        return f"{text.rstrip()}\n{key}: {{ {APPEND}: [{item}] }}\n"
    node = _child(node, APPEND) or node
    if not isinstance(node, yaml.SequenceNode):
        return text
    if not node.value:
        at, new = text.index("[", node.start_mark.index) + 1, item
    elif node.flow_style:
        at, new = node.value[-1].end_mark.index, f", {item}"
    else:
        last = node.value[-1]
        start = text.rfind("\n", 0, last.start_mark.index) + 1
        dash = re.sub(r"[^- ].*", "", text[start : last.start_mark.index])
        at, new = f"{text}\n".index("\n", last.end_mark.index), f"\n{dash}{item}"
    return text[:at] + new + text[at:]


def _child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in pairs if key.value == name), None)
