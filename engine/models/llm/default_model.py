"""Changing `defaults.model` in workspace.yaml, and nothing else in the file."""

import codecs
import json
import re
from pathlib import Path

import yaml

from engine.disk import write_shared
from engine.domain.file_names import MANIFESTS
from engine.errors import BadInput
from engine.workspace import syntax


def set_default(root: Path, model: str) -> str:
    """Returns the name of the file."""
    path = next(filter(Path.is_file, (root / name for name in MANIFESTS)))
    data = path.read_bytes()
    try:
        text = syntax.decode(data)
        before, edited = syntax.read_yaml(text), _edit(text, model)
        wanted = before | {"defaults": (before.get("defaults") or {}) | {"model": model}}
        exact = syntax.read_yaml(edited) == wanted
    except (syntax.Malformed, yaml.YAMLError, TypeError, AttributeError):
        exact = False
    if not exact or path.is_symlink():
        raise BadInput(f"{path.name} could not be edited. Set `model: {model}` under `defaults:`.")
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    write_shared(path, mark + edited.replace("\n", "\r\n" if b"\r" in data else "\n").encode())
    return path.name


def _edit(text: str, model: str) -> str:
    value = model if re.fullmatch(r".*\w", model) else json.dumps(model)
    defaults = _child(yaml.compose(text, yaml.SafeLoader), "defaults")
    if defaults is None:
        return f"{text.rstrip()}\n\ndefaults:\n  model: {value}\n"
    start, end = defaults.start_mark.index, defaults.end_mark.index
    if old := _child(defaults, "model"):
        start, end = old.start_mark.index, old.end_mark.index
        new = value if old.value else f" {value}"
    elif isinstance(defaults, yaml.ScalarNode):
        new = f"\n  model: {value}"
    elif getattr(defaults, "flow_style", False):
        end = start + 1
        new = f"{{model: {json.dumps(model)}{', ' if defaults.value else ''}"
    else:
        end, new = start, f"model: {value}\n{' ' * defaults.start_mark.column}"
    return text[:start] + new + text[end:]


def _child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in pairs if key.value == name), None)
