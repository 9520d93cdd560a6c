"""HubSpot: contacts, companies, deals or tickets. CRM API, version 2026-09."""

from typing import Literal

from msgspec import Struct, convert

from engine.domain.knowledge import Document
from engine.domain.message import Message, Priority
from engine.errors import BadInput
from engine.sources.credentials import Service
from engine.sources.http import Api
from engine.sources.paging import Page, ServiceSettings, Visit, paged
from engine.sources.texts import lines, seconds

VERSION = "2026-09"
OBJECTS = f"/crm/objects/{VERSION}"
# Each type has its id in links, the properties that make its title, and the others read by default.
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


Properties = dict[str, str | None]  # HubSpot gives every value as text.


class _Record(Struct, rename="camel"):
    id: str
    properties: Properties
    created_at: str | None = None
    updated_at: str | None = None
    url: str | None = None

    def value(self, name: str) -> str:
        return self.properties.get(name) or ""


async def page(visit: Visit[Settings], after: str | None) -> Page:
    kind, api = visit.settings.object_type, visit.api
    if visit.inbox and kind != "tickets":
        raise BadInput("Only HubSpot tickets have a requester. Set `objectType: tickets`.")
    _, title, usual = TYPES[kind]
    chosen = [] if visit.inbox else visit.settings.properties
    names = list(dict.fromkeys([*title.split(), *(chosen or usual.split())]))
    path = f"{OBJECTS}/{kind}"
    if visit.since is None:
        reply = await api.get(path, limit=100, after=after, properties=",".join(names))
        after = reply.get("paging", {}).get("next", {}).get("after")
    else:  # It is paged by id, because a search's own paging ends at 10,000 results.
        modified = "lastmodifieddate" if kind == "contacts" else "hs_lastmodifieddate"
        filters = [
            {"propertyName": modified, "operator": "GTE", "value": str(int(visit.since * 1000))},
            {"propertyName": "hs_object_id", "operator": "GT", "value": after or "0"},
        ]
        groups = [{"filters": filters}]
        sorts = [{"propertyName": "hs_object_id", "direction": "ASCENDING"}]
        reply = await api.post(
            f"{path}/search", filterGroups=groups, sorts=sorts, properties=names, limit=100
        )
        after = reply["results"][-1]["id"] if reply.get("paging", {}).get("next") else None
    records = convert(reply["results"], list[_Record])
    if visit.inbox:
        closed = {f"HS-{r.id}": "closed in HubSpot" for r in records if r.value("closed_date")}
        tickets = [each for each in records if not each.value("closed_date")]
        return Page(after, messages=await _messages(visit, tickets), closed=closed)
    stages = await visit.once(_stages) if STAGES.get(kind) in names else {}
    return Page(after, [_document(visit.settings, each, names, stages) for each in records])


async def _stages(visit: Visit[Settings]) -> dict[str, str]:
    reply = await visit.api.get(f"/crm/pipelines/{VERSION}/{visit.settings.object_type}")
    return {stage["id"]: stage["label"] for each in reply["results"] for stage in each["stages"]}


def _link(settings: Settings, record: _Record) -> str:
    path = f"{settings.portal_id}/record/{TYPES[settings.object_type][0]}/{record.id}"
    return record.url or (f"https://app.hubspot.com/contacts/{path}" if settings.portal_id else "")


def _name(values: Properties, kind: str) -> str:
    return " ".join(filter(None, map(values.get, TYPES[kind][1].split())))


def _document(
    settings: Settings, record: _Record, names: list[str], stages: dict[str, str]
) -> Document:
    kind, values = settings.object_type, {name: record.properties.get(name) for name in names}
    if (stage := STAGES.get(kind, "")) in values:
        values[stage] = stages.get(record.value(stage), values[stage])
    title = _name(values, kind) or values.get("email") or record.id
    link = _link(settings, record)
    return Document(record.id, title, lines(values), link, seconds(record.updated_at))


async def _messages(visit: Visit[Settings], tickets: list[_Record]) -> list[Message]:
    people = await _requesters(visit.api, [ticket.id for ticket in tickets]) if tickets else {}
    return [
        Message(
            sender=people.get(ticket.id, {}).get("email") or "",
            sender_name=_name(people.get(ticket.id, {}), "contacts"),
            subject=ticket.value("subject"),
            body=ticket.value("content"),
            priority=PRIORITIES.get(ticket.value("hs_ticket_priority"), "normal"),
            received_at=seconds(ticket.created_at),
            external_id=f"HS-{ticket.id}",
            link=_link(visit.settings, ticket),
        )
        for ticket in tickets
    ]


async def _requesters(api: Api, tickets: list[str]) -> dict[str, Properties]:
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
    people = {each.id: each.properties for each in convert(reply["results"], list[_Record])}
    return {ticket: people.get(id, {}) for ticket, id in contact.items()}


pull = paged(page, incremental=True, tickets=True)
