"""What services send, as text and times."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from engine.decoding import Encoding, detect
from engine.mail import html
from engine.sources.http import Api, Refused, Reply

MAX_FILE_BYTES = 10_000_000
_BLOCKS = {"paragraph", "codeBlock", "code", "quote", "list", "bulletList", "orderedList", "table"}
_META_CHARSET = re.compile(rb"""<meta\s[^>]{0,200}charset=["']?([\w-]{1,40})""", re.I)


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


def encoding_of(reply: Reply) -> Encoding:
    meta = _META_CHARSET.search(reply.content, 0, 4000)
    return detect(reply.content, reply.charset, fallback=meta[1].decode() if meta else None)


async def download(api: Api, url: str, size: int = 0, *, page: bool = False, **options: Any) -> str:
    text, _ = await download_with_encoding(api, url, size, page=page, **options)
    return text


async def download_with_encoding(
    api: Api, url: str, size: int, *, page: bool, **options: Any
) -> tuple[str, Encoding]:
    """The text of a file, or of an HTML `page`. `size` is what the listing said."""
    if size > MAX_FILE_BYTES:
        raise Refused(f"It is over {MAX_FILE_BYTES // 10**6} MB, the limit. Split it.")
    reply = await api.fetch("GET", url, limit=MAX_FILE_BYTES, **options)
    return await asyncio.to_thread(_text, reply, page)


def _text(reply: Reply, page: bool) -> tuple[str, Encoding]:
    encoding = encoding_of(reply)
    text = encoding.decode(reply.content)
    return html.to_text(text) if page else text, encoding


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
