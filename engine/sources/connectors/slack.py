"""Slack: one channel's messages, each with its thread. Web API."""

import html
import re
from functools import partial
from typing import Any

from msgspec import Struct, convert
from pydantic import Field

from engine.domain.knowledge import Document
from engine.domain.message import Message, Skip
from engine.errors import Unavailable
from engine.sources.credentials import Service
from engine.sources.http import Api, Refused, given
from engine.sources.paging import Body, Page, ServiceSettings, Visit, collect, paged
from engine.sources.texts import paragraphs, segment
from engine.text import Json, digest, one_line

RECENT_SECONDS = 7 * 86_400  # Slack lists by posting time, so edits and replies need a look back.
WRITTEN = (None, "file_share", "thread_broadcast", "me_message", "bot_message", "tombstone")
SIGNED_OUT = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")
PASSING = ("ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout")
CURES = {
    "channel_not_found": "Set `channel` to the channel's id, such as C0123456789.",
    "not_in_channel": "Invite the app to the channel.",
    "missing_scope": "Give the app channels:history, users:read and users:read.email.",
}
SERVICE = Service(
    "Slack",
    "https://slack.com",
    "Use the bot token (xoxb-…) of an app with channels:history, users:read and users:read.email.",
    lambda api: _call(api, "auth.test"),
)


class Settings(ServiceSettings):
    channel: str = Field(min_length=1)


class _Post(Struct):
    ts: str  # The time of posting, which is also its id.
    thread_ts: str | None = None
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    username: str | None = None
    bot_id: str | None = None
    reply_count: int | None = None
    reply_users: list[str] | None = None
    latest_reply: str | None = None
    files: list[dict[str, object]] | None = None

    @property
    def stamp(self) -> str:
        return digest(self.text, self.reply_count, self.latest_reply)

    @property
    def why_settled(self) -> str:
        """Why it needs no reply from us, if so."""
        if self.subtype == "tombstone":
            return "deleted in Slack"
        return "answered in Slack" if set(self.reply_users or ()) - {self.user} else ""


async def page(visit: Visit[Settings], cursor: str | None) -> Page:
    oldest = (visit.since or visit.started) - RECENT_SECONDS if visit.since or visit.inbox else 0
    reply = await _call(
        visit.api,
        "conversations.history",
        channel=visit.settings.channel,
        oldest=f"{oldest:.6f}" if oldest else None,
        cursor=cursor,
        limit=200,
    )
    listed = convert(reply["messages"], list[_Post], strict=False)
    posts = [p for p in listed if p.subtype in WRITTEN and p.thread_ts in (None, p.ts)]
    if visit.inbox:
        new = (post for post in posts if float(post.ts) >= (visit.since or 0))
        asked = (post for post in new if not post.bot_id and post.subtype != "tombstone")
        closed = {f"S-{post.ts}": post.why_settled for post in posts if post.why_settled}
        return Page(_next(reply), messages=[await _message(visit, p) for p in asked], closed=closed)
    bodies = [
        Body(post.ts, f"message {post.ts}", post.stamp, partial(_thread, visit, post))
        for post in posts
    ]
    return Page(_next(reply), bodies=bodies)


async def _call(api: Api, method: str, **arguments: Any) -> Json:
    """Slack reports failure with a 200."""
    reply = await api.json("POST", f"/api/{method}", data=given(arguments))
    if reply["ok"]:
        return reply
    error = one_line(reply["error"], 60)
    if error in PASSING:
        raise Unavailable(f"Slack answered {error}. Try again in a minute.", 60)
    if error in SIGNED_OUT:
        raise Refused(f"Slack answered {error}. {api.cure}", 401)
    raise Refused(f"Slack answered {error}. {CURES.get(error, '')}".strip(), body=error)


def _next(reply: Json) -> str | None:
    return (reply.get("response_metadata") or {}).get("next_cursor") or None


async def _site(visit: Visit[Settings]) -> str:
    return str((await _call(visit.api, "auth.test"))["url"]).rstrip("/")


async def _link(visit: Visit[Settings], post: _Post) -> str:
    channel = segment(visit.settings.channel)
    return f"{await visit.once(_site)}/archives/{channel}/p{post.ts.replace('.', '')}"


async def _person(visit: Visit[Settings], id: str) -> tuple[str, str]:
    """A name and an address, as far as the app may see them."""
    try:
        user = (await _call(visit.api, "users.info", user=id))["user"]
    except Refused as error:
        if error.body not in ("user_not_found", "user_not_visible", "missing_scope"):
            raise
        return id, ""
    return user.get("real_name") or user["name"], user.get("profile", {}).get("email") or ""


async def _author(visit: Visit[Settings], post: _Post) -> tuple[str, str]:
    return await visit.once(_person, post.user) if post.user else (post.username or "app", "")


async def _text(visit: Visit[Settings], post: _Post) -> str:
    """Mentions as names, and links as their label and address."""
    text = post.text or ""
    for id in set(re.findall(r"<@(\w+)>", text)):
        text = text.replace(f"<@{id}>", f"@{(await visit.once(_person, id))[0]}")
    text = re.sub(r"<(https?:[^<>|]+)\|([^<>]+)>", r"\2 (\1)", text)
    return html.unescape(re.sub(r"<(?:[^<>|]*\|)?([^<>|]*)>", r"\1", text))


async def _thread(visit: Visit[Settings], first: _Post) -> Document:
    posts = {first.ts: first}
    if first.reply_count:
        where = {"channel": visit.settings.channel, "ts": first.ts, "limit": 200}
        fetch = partial(_call, visit.api, "conversations.replies", **where)
        replies = await collect("messages", lambda cursor: fetch(cursor=cursor), _next)
        posts |= {post.ts: post for post in convert(replies, list[_Post], strict=False)}
    said = [f"{(await _author(visit, p))[0]}: {await _text(visit, p)}" for p in posts.values()]
    title, link = one_line(await _text(visit, first), 80), await _link(visit, first)
    return Document(first.ts, title, paragraphs(*said), link, max(map(float, posts)))


async def _message(visit: Visit[Settings], post: _Post) -> Message:
    (name, address), text = await _author(visit, post), await _text(visit, post)
    return Message(
        sender=address,
        sender_name=name,
        subject=one_line(text.strip().partition("\n")[0], 80),
        body=text,
        received_at=float(post.ts),
        external_id=f"S-{post.ts}",
        attachments=tuple(str(file.get("name", "file")) for file in post.files or ()),
        link=await _link(visit, post),
        skip=Skip.CLOSED if post.why_settled else None,
        skip_detail=post.why_settled,
    )


pull = paged(page, incremental=True, tickets=True)
