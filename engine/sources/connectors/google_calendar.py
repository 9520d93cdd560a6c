"""Google Calendar: the events around today. Calendar API v3."""

from pydantic import Field

from engine.domain.knowledge import Document
from engine.mail.html import to_text
from engine.sources import google
from engine.sources.paging import Page, ServiceSettings, Visit, paged
from engine.sources.texts import lines, paragraphs, seconds, segment
from engine.text import Json, iso

SERVICE = google.service(
    "google-calendar",
    "Google Calendar",
    "https://www.googleapis.com",
    "calendar.events.readonly",
    lambda api: api.get("/calendar/v3/calendars/primary/events", maxResults=1),
)


class Settings(ServiceSettings):
    calendar_id: str = "primary"
    past_days: int = Field(30, ge=0, le=3650)
    future_days: int = Field(60, ge=1, le=3650)


async def page(visit: Visit[Settings], token: str | None) -> Page:
    settings = visit.settings
    recent = visit.since is not None and visit.since > visit.days_ago(14)  # Older gets a 410.
    reply = await visit.api.get(
        f"/calendar/v3/calendars/{segment(settings.calendar_id)}/events",
        singleEvents=True,
        showDeleted=visit.since is not None,
        timeMin=iso(visit.days_ago(settings.past_days)),
        timeMax=iso(visit.days_ago(-settings.future_days)),
        updatedMin=iso(visit.since) if recent else None,
        maxResults=250,
        pageToken=token,
    )
    events = reply["items"]
    return Page(
        reply.get("nextPageToken"),
        documents=[_document(event) for event in events if event.get("status") != "cancelled"],
        deleted=[event["id"] for event in events if event.get("status") == "cancelled"],
    )


def _document(event: Json) -> Document:
    start, end = (event[key].get("dateTime") or event[key]["date"] for key in ("start", "end"))
    people = [
        " ".join(filter(None, (each.get("displayName"), each.get("email"))))
        for each in event.get("attendees") or ()
    ]
    facts = {"Starts": start, "Ends": end, "Place": event.get("location"), "Attendees": people}
    about = event.get("description") or ""
    text = paragraphs(lines(facts), to_text(about) if "</" in about or "<br" in about else about)
    title, link = event.get("summary") or "(no title)", event.get("htmlLink", "")
    return Document(event["id"], title, text, link, seconds(event.get("updated")))


pull = paged(page, incremental=True)
