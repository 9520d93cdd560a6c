"""Zoom: cloud recordings with their transcripts. API v2, with a server-to-server OAuth app."""

import re
import time
from collections.abc import AsyncGenerator
from functools import partial
from typing import Any

import httpx
from pydantic import Field

from engine.domain.knowledge import Document
from engine.errors import BadInput
from engine.mail.transport import TIMEOUT, tls
from engine.sources.credentials import Credential, Service, address
from engine.sources.http import Api, Refused
from engine.sources.paging import Body, Page, ServiceSettings, Visit, collect, paged
from engine.sources.texts import day, lines, paragraphs, seconds, segment
from engine.text import Json, digest

URL = "https://api.zoom.us"
SPAN_DAYS = 28  # One request covers a month at most.
REFUSED = "Zoom refused the app's credentials. Run `vocion connect zoom`."
_CUE = re.compile(r"^.* --> .*\n((?:.+\n?)+)", re.M)


def _sign_in_address(api_url: str) -> str:
    return "https://zoom.us" if api_url == URL else api_url


class _AccountToken(httpx.Auth):
    def __init__(self, credential: Credential) -> None:
        self._credential, self._token, self._expires = credential, "", 0.0

    async def async_auth_flow(
        self, request: httpx.Request
    ) -> AsyncGenerator[httpx.Request, httpx.Response]:
        if time.time() >= self._expires:
            await self._renew()
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request

    async def _renew(self) -> None:
        keys, home = self._credential, _sign_in_address(self._credential["url"])
        app = keys["clientId"], keys["clientSecret"]
        form = {"grant_type": "account_credentials", "account_id": keys["accountId"]}
        async with httpx.AsyncClient(
            base_url=home, auth=app, timeout=TIMEOUT, verify=tls()
        ) as http:
            try:
                granted = await Api(http, "Zoom").json("POST", "/oauth/token", data=form)
            except Refused as error:
                raise Refused(REFUSED, 401) from error
        self._token = granted["access_token"]
        self._expires = time.time() + granted["expires_in"] - 60


SERVICE = Service(
    "Zoom",
    URL,
    "Create a Server-to-Server OAuth app that may list users and their cloud recordings.",
    lambda api: api.get("/v2/users", page_size=1),
    {"accountId": "Account id", "clientId": "Client id", "clientSecret": "Client secret"},
    auth=_AccountToken,
    downloads="zoom.us",
)


class Settings(ServiceSettings):
    base_url: str = Field("", alias="apiBaseUrl")
    auth_base_url: str = ""  # Only checked, because the stored address decides where secrets go.
    past_days: int = Field(30, ge=0, le=3650)
    users: list[str] = []


async def page(visit: Visit[Settings], at: list[Any] | None) -> Page:
    """One user's recordings in one span of days, newest span first."""
    home, named = _sign_in_address(visit.api.url), visit.settings.auth_base_url
    if named and address("zoom", named) != home:
        raise BadInput(f"The Zoom credential signs in only at {home}. Remove `authBaseUrl`.")
    users, past = await visit.once(_users), visit.settings.past_days
    if not users:
        return Page()
    user, back, token = at or (users[0], 0, None)
    oldest = min(back + SPAN_DAYS - 1, past)
    dates = {"from": day(visit.days_ago(oldest)), "to": day(visit.days_ago(back))}
    path = f"/v2/users/{segment(user)}/recordings"
    reply = await visit.api.get(path, page_size=300, next_page_token=token, **dates)
    bodies = [_body(visit.api, meeting) for meeting in reply["meetings"]]
    if token := reply.get("next_page_token"):
        return Page([user, back, token], bodies=bodies)
    if oldest < past:
        return Page([user, oldest + 1, None], bodies=bodies)
    return Page(next(([other, 0, None] for other in users if other > user), None), bodies=bodies)


async def _users(visit: Visit[Settings]) -> list[str]:
    if visit.settings.users:
        return sorted(visit.settings.users)
    fetch = partial(visit.api.get, "/v2/users", status="active", page_size=300)
    users = await collect(
        "users", lambda at: fetch(next_page_token=at), lambda reply: reply.get("next_page_token")
    )
    return sorted(user["id"] for user in users)


def _body(api: Api, meeting: Json) -> Body:
    id, topic, files = meeting["uuid"], meeting["topic"], meeting.get("recording_files", ())
    transcripts = [f for f in files if f.get("file_type") == "TRANSCRIPT" and f.get("download_url")]

    async def read() -> Document:
        said = []
        for file in transcripts:
            captions = (await api.download(file["download_url"], file.get("file_size", 0))).text
            said += [cue.strip() for cue in _CUE.findall(captions.replace("\r\n", "\n"))]
        facts = {"Started": meeting["start_time"], "Minutes": meeting.get("duration")}
        plays = (file.get("play_url") for file in files)
        link = meeting.get("share_url") or next(filter(None, plays), "")
        text = paragraphs(lines(facts), "\n".join(said))
        return Document(id, topic, text, link, seconds(meeting["start_time"]))

    stamp = digest(topic, [(file.get("id"), file.get("file_size")) for file in transcripts])
    return Body(id, topic, stamp, read)


pull = paged(page)
