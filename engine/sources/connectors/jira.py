"""Jira Cloud: issues with their comments. REST API v3."""

import json

import httpx
from msgspec import Struct, convert
from pydantic import Field

from engine.domain.knowledge import Document
from engine.domain.message import Message, Priority
from engine.sources.credentials import Service
from engine.sources.http import Api
from engine.sources.paging import Page, ServiceSettings, Visit, collect, paged
from engine.sources.texts import lines, paragraphs, rich_text, seconds, segment
from engine.text import Json, fold

FIELDS = ["summary", "status", "priority", "reporter", "assignee", "labels", "created", "updated"]
PRIORITIES: dict[str, Priority] = {
    "Highest": "urgent",
    "High": "high",
    "Low": "low",
    "Lowest": "low",
}
SERVICE = Service(
    "Jira",
    "",
    "Create an API token at https://id.atlassian.com/manage-profile/security/api-tokens.",
    lambda api: api.get("/rest/api/3/myself"),
    {"email": "Email address", "apiToken": "API token"},
    auth=lambda credential: httpx.BasicAuth(credential["email"], credential["apiToken"]),
)


class Settings(ServiceSettings):
    project_keys: list[str] = Field(min_length=1)
    done_window_days: int = Field(90, ge=0, le=10_000)
    include_description: bool = True
    not_done_statuses: list[str] = []


class _Issue(Struct):
    id: str
    key: str
    fields: Json  # Each site decides which it has, and any may be null.

    def part(self, field: str, name: str) -> str:
        return (self.fields.get(field) or {}).get(name) or ""


async def page(visit: Visit[Settings], token: str | None) -> Page:
    await visit.once(_signed_in)
    fields = FIELDS if visit.inbox else [*FIELDS, "comment"]
    described = visit.inbox or visit.settings.include_description
    reply = await visit.api.post(
        "/rest/api/3/search/jql",
        jql=_jql(visit),
        fields=[*fields, "description"] if described else fields,
        maxResults=100,
        nextPageToken=token,
    )
    issues, token = convert(reply["issues"], list[_Issue]), reply.get("nextPageToken")
    if not visit.inbox:
        return Page(token, [await _document(visit.api, issue) for issue in issues])
    closed = {each.key: "closed in Jira" for each in issues if _is_done(visit.settings, each)}
    messages = [_message(visit.api, issue) for issue in issues if issue.key not in closed]
    return Page(token, messages=messages, closed=closed)


async def _signed_in(visit: Visit[Settings]) -> None:
    """To a search, an expired token is an anonymous visitor, who sees no issues and no error."""
    await SERVICE.probe(visit.api)


def _jql(visit: Visit[Settings]) -> str:
    """Times are milliseconds since the epoch, which the account's time zone does not shift."""
    settings, wanted = visit.settings, ["statusCategory != Done"]
    if settings.not_done_statuses:
        wanted.append(f"status in ({_quoted(settings.not_done_statuses)})")
    done_since = (visit.inbox and visit.since) or visit.days_ago(settings.done_window_days)
    wanted.append(f"updated >= {int(done_since * 1000)}")
    jql = f"project in ({_quoted(settings.project_keys)}) AND ({' OR '.join(wanted)})"
    if visit.since is not None:
        jql += f" AND updated >= {int(visit.since * 1000)}"
    return f"{jql} ORDER BY created ASC"


def _quoted(names: list[str]) -> str:
    return ", ".join(json.dumps(name, ensure_ascii=False) for name in names)


def _is_done(settings: Settings, issue: _Issue) -> bool:
    category = (issue.fields.get("status") or {}).get("statusCategory") or {}
    excepted = fold(issue.part("status", "name")) in map(fold, settings.not_done_statuses)
    return category.get("key") == "done" and not excepted


def _link(api: Api, issue: _Issue) -> str:
    return f"{api.url}/browse/{segment(issue.key)}"


async def _comments(api: Api, issue: _Issue) -> list[Json]:
    """A search gives 20 of an issue's comments at most."""
    some = issue.fields.get("comment") or {"comments": []}
    if len(some["comments"]) >= some.get("total", 0):
        return list(some["comments"])

    def following(reply: Json) -> int | None:
        end = reply["startAt"] + len(reply["comments"])
        return end if reply["comments"] and end < reply["total"] else None

    path = f"/rest/api/3/issue/{segment(issue.id)}/comment"
    return await collect(
        "comments", lambda at: api.get(path, startAt=at, maxResults=100), following
    )


async def _document(api: Api, issue: _Issue) -> Document:
    facts = {
        "Status": issue.part("status", "name"),
        "Priority": issue.part("priority", "name"),
        "Reporter": issue.part("reporter", "displayName"),
        "Assignee": issue.part("assignee", "displayName"),
        "Labels": issue.fields.get("labels"),
    }
    comments = [
        f"{(each.get('author') or {}).get('displayName') or ''}: {rich_text(each.get('body'))}"
        for each in await _comments(api, issue)
        if each.get("jsdPublic", True) and not each.get("visibility")  # Not the internal ones.
    ]
    text = paragraphs(lines(facts), rich_text(issue.fields.get("description")), *comments)
    title = f"{issue.key}: {issue.fields['summary']}"
    return Document(issue.id, title, text, _link(api, issue), seconds(issue.fields["updated"]))


def _message(api: Api, issue: _Issue) -> Message:
    return Message(
        sender=issue.part("reporter", "emailAddress"),
        sender_name=issue.part("reporter", "displayName"),
        subject=issue.fields["summary"],
        body=rich_text(issue.fields.get("description")).strip(),
        priority=PRIORITIES.get(issue.part("priority", "name"), "normal"),
        received_at=seconds(issue.fields["created"]),
        external_id=issue.key,
        link=_link(api, issue),
    )


pull = paged(page, incremental=True, tickets=True)
