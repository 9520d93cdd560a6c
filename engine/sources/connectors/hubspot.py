"""HubSpot: contacts, companies, deals or tickets. CRM API, version 2026-09."""

from typing import Literal

from engine.errors import BadInput
from engine.records import Document, Message, Priority
from engine.sources.catalog import lines
from engine.sources.closing import CLOSED
from engine.sources.credentials import Service
from engine.sources.http import Api
from engine.sources.paging import Page, ServiceSettings, Visit, paged
from engine.sources.texts import seconds
from engine.text import Json

VERSION = "2026-09"
OBJECTS = f"/crm/objects/{VERSION}"
# Type → its id in links, the properties that make its title, and the others read by default.
TYPES = {
    "contacts": ("0-1", "firstname lastname", "email phone company jobtitle lifecyclestage"),
    "companies": ("0-2", "name", "domain industry city country description"),
    "deals": ("0-3", "dealname", "amount dealstage closedate description"),
    "tickets": ("0-5", "subject", "content hs_pipeline_stage hs_ticket_priority closed_date"),
}
STAGES = {"deals": "dealstage", "tickets": "hs_pipeline_stage"}
PRIORITIES: dict[str, Priority] = {"LOW": "low", "HIGH": "high", "URGENT": "urgent"}
SERVICE = Service(
    "HubSpot",
    "https://api.hubapi.com",
    "In HubSpot, create a Service Key under Development > Keys > Service keys, with read scopes"
    " for the objects that you sync. The token of an existing private app works too.",
    lambda api: api.probe(f"{OBJECTS}/contacts?limit=1", "MISSING_SCOPES"),
)


class Settings(ServiceSettings):
    object_type: Literal["contacts", "companies", "deals", "tickets"] = "contacts"
    properties: list[str] = []
    portal_id: str = ""


async def page(visit: Visit[Settings], after: str | None) -> Page:
    kind, api = visit.settings.object_type, visit.api
    if visit.inbox and kind != "tickets":
        raise BadInput("Only HubSpot tickets have a requester. Set `objectType: tickets`.")
    _, title, usual = TYPES[kind]
    chosen = [] if visit.inbox else visit.settings.properties
    names = list(dict.fromkeys([*title.split(), *(chosen or usual.split())]))
    if visit.since is None:
        reply = await api.get(
            f"{OBJECTS}/{kind}", limit=100, after=after, properties=",".join(names)
        )
        after = reply.get("paging", {}).get("next", {}).get("after")
    else:
        reply = await _changed(api, kind, names, visit.since, after)
        after = reply["results"][-1]["id"] if reply.get("paging", {}).get("next") else None
    if visit.inbox:
        tickets = [each for each in reply["results"] if not _is_closed(each)]
        closed = {f"HS-{r['id']}": f"{CLOSED}HubSpot" for r in reply["results"] if _is_closed(r)}
        return Page(after, messages=await _messages(visit, tickets), closed=closed)
    stages = await visit.once(_stages) if STAGES.get(kind) in names else {}
    return Page(after, [_document(visit.settings, r, names, stages) for r in reply["results"]])


async def _changed(api: Api, kind: str, names: list[str], since: float, after: str | None) -> Json:
    """Paged by id, because a search's own paging ends at 10,000 results."""
    modified = "lastmodifieddate" if kind == "contacts" else "hs_lastmodifieddate"
    filters = [
        {"propertyName": modified, "operator": "GTE", "value": str(int(since * 1000))},
        {"propertyName": "hs_object_id", "operator": "GT", "value": after or "0"},
    ]
    return await api.post(
        f"{OBJECTS}/{kind}/search",
        filterGroups=[{"filters": filters}],
        sorts=[{"propertyName": "hs_object_id", "direction": "ASCENDING"}],
        properties=names,
        limit=100,
    )


async def _stages(visit: Visit[Settings]) -> dict[str, str]:
    reply = await visit.api.get(f"/crm/pipelines/{VERSION}/{visit.settings.object_type}")
    return {stage["id"]: stage["label"] for each in reply["results"] for stage in each["stages"]}


def _link(settings: Settings, record: Json) -> str:
    path = f"{settings.portal_id}/record/{TYPES[settings.object_type][0]}/{record['id']}"
    built = f"https://app.hubspot.com/contacts/{path}" if settings.portal_id else ""
    return record.get("url") or built


def _name(values: Json, kind: str) -> str:
    return " ".join(filter(None, map(values.get, TYPES[kind][1].split())))


def _document(settings: Settings, record: Json, names: list[str], stages: Json) -> Document:
    kind, values = settings.object_type, {name: record["properties"].get(name) for name in names}
    if (stage := STAGES.get(kind)) in values:
        values[stage] = stages.get(values[stage], values[stage])
    title = _name(values, kind) or values.get("email") or record["id"]
    link, updated = _link(settings, record), seconds(record["updatedAt"])
    return Document(record["id"], title, lines(values), link, updated)


def _is_closed(ticket: Json) -> bool:
    return bool(ticket["properties"].get("closed_date"))


async def _messages(visit: Visit[Settings], tickets: list[Json]) -> list[Message]:
    people = await _requesters(visit.api, [ticket["id"] for ticket in tickets]) if tickets else {}
    return [
        Message(
            sender=people.get(ticket["id"], {}).get("email") or "",
            sender_name=_name(people.get(ticket["id"], {}), "contacts"),
            subject=ticket["properties"].get("subject") or "",
            body=ticket["properties"].get("content") or "",
            priority=PRIORITIES.get(ticket["properties"].get("hs_ticket_priority"), "normal"),
            received_at=seconds(ticket["createdAt"]),
            external_id=f"HS-{ticket['id']}",
            link=_link(visit.settings, ticket),
        )
        for ticket in tickets
    ]


async def _requesters(api: Api, tickets: list[str]) -> dict[str, Json]:
    """Each ticket's contact. With several, nothing says which one asked, so it has none."""
    links = await api.post(
        f"/crm/associations/{VERSION}/tickets/contacts/batch/read",
        inputs=[{"id": id} for id in tickets],
    )
    contact = {
        each["from"]["id"]: str(each["to"][0]["toObjectId"])
        for each in links["results"]
        if len(each["to"]) == 1
    }
    if not contact:
        return {}
    reply = await api.post(
        f"{OBJECTS}/contacts/batch/read",
        inputs=[{"id": id} for id in sorted(set(contact.values()))],
        properties=["email", "firstname", "lastname"],
    )
    people = {each["id"]: each["properties"] for each in reply["results"]}
    return {ticket: people.get(id, {}) for ticket, id in contact.items()}


pull = paged(page, incremental=True, tickets=True)
