import json
import time
import webbrowser
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from engine.sources.texts import seconds
from engine.text import iso
from tests.servers.emulate import ADDRESS, TOKEN
from tests.sources.vendor import Vendor, add_source, check_connector, find, sync


def calendar(vendor, request):
    since = seconds(request.args.get("updatedMin")) or 0
    records, token = vendor.page(request.args.get("pageToken"), since)
    events = [
        {
            "id": r.id,
            "status": "confirmed",
            "summary": "Zoo visit",
            "description": f"<b>{r.text}</b>",
            "start": {"date": "2027-01-05"},
            "end": {"dateTime": "2027-01-06T10:00:00+01:00"},
            "attendees": [{"email": "jo@example.com"}],
            "htmlLink": f"https://calendar.example.com/{r.id}",
            "updated": r.time,
        }
        for r in records
    ]
    return {"items": events} | ({"nextPageToken": token} if token else {})


def test_calendar(vocion):
    with Vendor(calendar) as vendor:
        config = {"calendarId": "en.usa#holiday@example.com"}
        hit = check_connector(
            vocion, vendor, "google-calendar", config, is_body=lambda r: "updatedMin" not in r.args
        )
        assert vendor.requests[-1].path.endswith("/en.usa%23holiday%40example.com/events")
        assert hit["text"].endswith("jo@example.com\n\nAll about the dugong.")
        vendor.fault = lambda _: {"items": [{"id": "3", "status": "cancelled"}]}
        assert sync(vocion)["deleted"] == 1


@pytest.mark.servers
def test_signing_in_through_the_browser_on_the_emulator(vocion, emulate, monkeypatch):
    def browser(page):
        form = dict(parse_qsl(urlsplit(page).query), email=ADDRESS)
        httpx.post(f"{emulate}/o/oauth2/v2/auth/callback", data=form, follow_redirects=True)

    monkeypatch.setattr(webbrowser, "open", browser)
    urls = {"auth_uri": f"{emulate}/o/oauth2/v2/auth", "token_uri": f"{emulate}/oauth2/token"}
    client = vocion.root.parent / "client.json"
    client.write_text(json.dumps({"installed": {"client_id": "id", "client_secret": "s", **urls}}))
    vocion("connect", "google-calendar", "--url", emulate, "--client", client, input="")

    events = f"{emulate}/calendar/v3/calendars/primary/events"
    with httpx.Client(headers={"Authorization": f"Bearer {TOKEN}"}) as google:
        moment = {"dateTime": iso(time.time() + 3600)}
        event = google.post(
            events, json={"summary": "Aardvarks", "start": moment, "end": moment}
        ).json()
        add_source(vocion, "google-calendar")
        sync(vocion)
        assert find(vocion, "aardvark")[0]["title"] == "Aardvarks"
        google.delete(f"{events}/{event['id']}")
    assert sync(vocion, "--full")["deleted"] == 1
