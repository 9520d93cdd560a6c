"""What services send, as text and times."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

_BLOCKS = {"paragraph", "codeBlock", "code", "quote", "list", "bulletList", "orderedList", "table"}


def seconds(moment: str | None) -> float | None:
    """An ISO 8601 time as seconds since the epoch."""
    return datetime.fromisoformat(moment).timestamp() if moment else None


def day(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).date().isoformat()


def segment(name: object) -> str:
    """A name as one segment of a URL's path."""
    return quote(str(name), safe="")


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(part.strip() for part in parts if part and part.strip())


def lines(fields: Mapping[str, object]) -> str:
    """A record as `name: value` lines, without its empty fields."""
    return "\n".join(
        f"{name}: {_plain(value)}"
        for name, value in fields.items()
        if value not in (None, "", [], {})
    )


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    if isinstance(value, dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def rich_text(node: Any) -> str:
    """Jira's document format and Strapi's blocks, which are both trees with `text` leaves."""
    if isinstance(node, list):
        return "".join(map(rich_text, node))
    if not isinstance(node, dict):
        return ""
    kind, attributes = node.get("type"), node.get("attrs") or {}
    inner = rich_text(node.get("content") or node.get("children"))
    if kind == "heading":
        return f"{'#' * (node.get('level') or attributes.get('level') or 2)} {inner}\n\n"
    if kind in ("listItem", "list-item", "taskItem"):
        return f"- {inner.strip()}\n"
    if kind in ("tableCell", "tableHeader"):
        return f"{inner.strip()} | "
    if kind in ("tableRow", "hardBreak"):
        return f"{inner}\n"
    if kind in _BLOCKS:
        return f"{inner.strip()}\n\n"
    return str(node.get("text") or inner or attributes.get("text") or attributes.get("url") or "")
