"""Granola: meeting notes with their transcripts. Public API v1."""

from functools import partial

from pydantic import Field

from engine.domain.knowledge import Document
from engine.sources.credentials import Service
from engine.sources.http import Api, Refused
from engine.sources.paging import Body, Page, ServiceSettings, Visit, collect, paged
from engine.sources.texts import lines, paragraphs, seconds, segment
from engine.text import Json, iso

SERVICE = Service(
    "Granola",
    "https://public-api.granola.ai",
    "Create an API key (grn_…) in Granola's settings. It needs a Business or Enterprise plan.",
    lambda api: api.get("/v1/notes", page_size=1),
    pause=0.2,
)


class Settings(ServiceSettings):
    past_days: int = Field(60, ge=1, le=3650)


async def page(visit: Visit[Settings], cursor: str | None) -> Page:
    api, after = visit.api, iso(visit.days_ago(visit.settings.past_days))
    reply = await api.get(
        "/v1/notes",
        created_after=after,
        updated_after=iso(visit.since),
        page_size=30,
        cursor=cursor,
    )
    bodies = [
        Body(n["id"], n.get("title") or n["id"], n["updated_at"], partial(_read, api, n["id"]))
        for n in reply["notes"]
    ]
    return Page(_next(reply), bodies=bodies)


def _next(reply: Json) -> str | None:
    return reply["cursor"] if reply["hasMore"] else None


async def _read(api: Api, id: str) -> Document:
    path = f"/v1/notes/{segment(id)}"
    try:
        note = await api.get(path, include="transcript")
    except Refused as error:
        if error.status != 413:  # A long transcript comes only in pages.
            raise
        note = await api.get(path)
        note["transcript"] = await collect(
            "transcript", lambda at: api.get(f"{path}/transcript", page_size=100, cursor=at), _next
        )
    people = [each.get("name") or each.get("email") for each in note.get("attendees") or ()]
    said = "\n".join(line["text"] for line in note.get("transcript") or ())
    text = paragraphs(
        lines({"Date": note["created_at"], "Attendees": people}),
        note.get("summary_markdown") or note.get("summary_text"),
        said and f"# Transcript\n\n{said}",
    )
    title, link = note.get("title") or "(no title)", note.get("web_url") or api.url + path
    return Document(id, title, text, link, seconds(note["updated_at"]))


pull = paged(page, incremental=True)
