"""Strapi 4 or 5: the published entries of collection types. REST API."""

from typing import Any

from pydantic import Field

from engine.domain.knowledge import Document
from engine.mail.html import to_text
from engine.sources.credentials import Service
from engine.sources.paging import Page, ServiceSettings, Visit, paged
from engine.sources.texts import lines, paragraphs, rich_text, seconds, segment
from engine.text import Json, iso

TITLES = ("title", "name", "question", "heading", "slug")
MACHINERY = {"id", "documentId", "createdAt", "updatedAt", "publishedAt", "locale", "__component"}
MACHINERY |= {"localizations", "createdBy", "updatedBy"}
SHORT = 80  # A longer value is prose, and gets a paragraph of its own.
SERVICE = Service(
    "Strapi",
    "",
    "Create a read-only token in Strapi under Settings, API Tokens. The address is without /api.",
    lambda api: api.probe("/api/content-type-builder/content-types", "ForbiddenError"),
)


class Settings(ServiceSettings):
    collections: list[str] = Field(min_length=1)
    populate: str = "*"
    page_size: int = Field(100, ge=1, le=1000)


async def page(visit: Visit[Settings], at: list[int] | None) -> Page:
    """Paged by id, so that an edit during the sync moves no entry across a page's edge."""
    settings, (number, after) = visit.settings, at or (0, 0)
    path = f"/api/{segment(collection := settings.collections[number])}"
    query = {
        "sort[0]": "id:asc",
        "filters[id][$gt]": after,
        "filters[updatedAt][$gt]": iso(visit.since),
        "pagination[pageSize]": settings.page_size,
        "populate": settings.populate or None,
    }
    reply = await visit.api.get(path, **query)
    entries, following = reply["data"], None
    if entries and reply["meta"]["pagination"]["pageCount"] > 1:
        following = [number, entries[-1]["id"]]
    elif number + 1 < len(settings.collections):
        following = [number + 1, 0]
    return Page(following, [_document(collection, visit.api.url + path, e) for e in entries])


def _document(collection: str, url: str, entry: Json) -> Document:
    id, fields = entry.get("documentId") or entry["id"], entry.get("attributes", entry)
    named = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    title = next((named[name] for name in TITLES if named.get(name)), f"{collection} {id}")
    link, updated = f"{url}/{segment(id)}", seconds(fields.get("updatedAt"))
    return Document(f"{collection}/{id}", title, _text(fields, title), link, updated)


def _text(value: Any, title: str) -> str:
    """Fields, rich text, components and related entries, but no media."""
    if isinstance(value, list):
        if value and isinstance(value[0], dict) and "children" in value[0] and "type" in value[0]:
            return rich_text(value).strip()
        return paragraphs(*(_text(each, title) for each in value))
    if not isinstance(value, dict):
        text = "" if value is None else str(value)
        return to_text(text) if text.startswith("<") and "</" in text else text
    if "mime" in value:
        return ""
    if wrapped := value.get("data") or value.get("attributes"):  # As Strapi 4 nests them.
        return _text(wrapped, title)
    texts = {n: _text(v, title) for n, v in value.items() if n not in MACHINERY and v != title}
    facts = {name: text for name, text in texts.items() if len(text) <= SHORT and "\n" not in text}
    return paragraphs(*(text for name, text in texts.items() if name not in facts), lines(facts))


pull = paged(page, incremental=True)
