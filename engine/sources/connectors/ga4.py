"""Google Analytics 4: each row of a report on the last 30 days. Data API v1beta."""

import re

from pydantic import Field

from engine.domain.knowledge import Document
from engine.sources import google
from engine.sources.paging import Page, ServiceSettings, Visit, paged
from engine.sources.texts import lines
from engine.text import dumps

SERVICE = google.service(
    "ga4",
    "Google Analytics",
    "https://analyticsdata.googleapis.com",
    "analytics.readonly",
    lambda api: api.get("/v1beta/properties/0/metadata", fields="name"),  # 0 is every property.
)


class Settings(ServiceSettings):
    property_id: str = Field(pattern=r"^(properties/)?[0-9]+$")
    dimensions: list[str] = Field(["date", "landingPagePlusQueryString"], max_length=9)
    metrics: list[str] = Field(["sessions", "keyEvents", "bounceRate"], min_length=1, max_length=10)
    limit: int = Field(10_000, ge=1, le=50_000)  # Rows a request.


async def page(visit: Visit[Settings], offset: int | None) -> Page:
    settings = visit.settings
    number = settings.property_id.removeprefix("properties/")
    reply = await visit.api.post(
        f"/v1beta/properties/{number}:runReport",
        dateRanges=[{"startDate": "30daysAgo", "endDate": "today"}],
        dimensions=[{"name": name} for name in settings.dimensions],
        metrics=[{"name": name} for name in settings.metrics],
        orderBys=[{"dimension": {"dimensionName": name}} for name in settings.dimensions],
        limit=settings.limit,
        offset=offset,
    )
    metrics = [header["name"] for header in reply["metricHeaders"]]
    link = f"https://analytics.google.com/analytics/web/#/p{number}/reports/intelligenthome"
    documents = []
    for row in reply.get("rows", []):
        values = [cell.get("value", "") for cell in row.get("dimensionValues", [])]
        facts = dict(zip(settings.dimensions, values, strict=True))
        if "date" in facts:
            facts["date"] = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", facts["date"])
        title = ", ".join(facts.values()) or "The last 30 days"
        facts |= zip(metrics, (cell["value"] for cell in row["metricValues"]), strict=True)
        documents.append(Document(dumps(values), title, lines(facts), link))
    end = (offset or 0) + len(documents)
    return Page(end if documents and end < reply["rowCount"] else None, documents)


pull = paged(page)
