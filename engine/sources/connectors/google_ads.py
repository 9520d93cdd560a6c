"""Google Ads: each campaign's figures for each of the last 30 days. Google Ads API, by REST."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field

from engine.domain.knowledge import Document
from engine.sources import google
from engine.sources.http import given
from engine.sources.paging import Page, ServiceSettings, Visit, paged
from engine.sources.texts import day, lines
from engine.text import Json

VERSION = "v26"  # Google retires each after about a year.
QUERY = (
    "SELECT campaign.id, campaign.name, campaign.status, customer.currency_code, segments.date,"
    " metrics.impressions, metrics.clicks, metrics.cost_micros, metrics.conversions FROM campaign"
    " WHERE segments.date BETWEEN '{}' AND '{}' ORDER BY segments.date, campaign.id"
)
_GOOGLE = google.service(
    "google-ads",
    "Google Ads",
    "https://googleads.googleapis.com",
    "adwords",
    lambda api: api.get(f"/{VERSION}/customers:listAccessibleCustomers"),
)
SERVICE = replace(
    _GOOGLE,
    fields={**_GOOGLE.fields, "developerToken": "Developer token"},
    optional=("developerToken",),
    headers=lambda credential: given({"developer-token": credential.get("developerToken")}),
)

CustomerId = Annotated[
    str, Field(pattern=r"^[0-9-]+$"), AfterValidator(lambda id: id.replace("-", ""))
]


class Settings(ServiceSettings):
    customer_id: CustomerId
    login_customer_id: CustomerId | None = None
    api_version: str = Field(VERSION, pattern=r"^v[0-9]+$")


async def page(visit: Visit[Settings], token: str | None) -> Page:
    """The whole month each time, because conversions are credited to earlier days."""
    settings = visit.settings
    query = QUERY.format(day(visit.days_ago(30)), day(visit.days_ago(-1)))
    reply = await visit.api.json(
        "POST",
        f"/{settings.api_version}/customers/{settings.customer_id}/googleAds:search",
        json=given({"query": query, "pageToken": token}),
        headers=given({"login-customer-id": settings.login_customer_id}),
    )
    rows = reply.get("results", []) if "fieldMask" in reply else reply["results"]
    return Page(reply.get("nextPageToken"), documents=list(map(_document, rows)))


def _document(row: Json) -> Document:
    campaign, metrics, date = row["campaign"], row.get("metrics", {}), row["segments"]["date"]
    cost = Decimal(int(metrics.get("costMicros", 0))) / 1_000_000
    facts = {
        "Status": campaign.get("status"),
        "Impressions": metrics.get("impressions", 0),
        "Clicks": metrics.get("clicks", 0),
        "Cost": f"{cost:.2f} {row['customer']['currencyCode']}",
        "Conversions": metrics.get("conversions", 0),
    }
    link = f"https://ads.google.com/aw/campaigns?campaignId={campaign['id']}"
    return Document(f"{campaign['id']}/{date}", f"{campaign['name']}, {date}", lines(facts), link)


pull = paged(page)
