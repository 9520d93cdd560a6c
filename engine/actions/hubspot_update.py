"""`hubspot.update`: set properties of one CRM record."""

import asyncio
import json
from contextlib import suppress
from typing import Any

import msgspec

from engine import schemas
from engine.context import Context
from engine.domain.call import Call, Risk
from engine.errors import Unavailable, Uncertain, VocionError
from engine.retry_after import retry_after
from engine.text import Json, one_line

PLURALS = {"contact": "contacts", "company": "companies", "deal": "deals", "ticket": "tickets"}
LATER = (423, 429, 477)  # Locked, throttled, or the account is being moved.
FIELDS = {
    "objectType": {"type": "string", "enum": list(PLURALS.values())},
    "objectId": {"type": "string", "pattern": "^[A-Za-z0-9_-]+$"},
    "properties": {
        "type": "object",
        "minProperties": 1,
        "additionalProperties": {"type": ["string", "number", "boolean"]},
    },
}


class _CrmReply(msgspec.Struct):
    """A record, or an error's message."""

    id: str | int | None = None
    properties: dict[str, object] | None = None
    message: object = ""


class HubspotUpdate:
    name = "hubspot.update"
    description = "Set properties of a contact, company, deal or ticket in HubSpot."
    risk: Risk = "write"
    schema: Json = {
        "type": "object",
        "properties": FIELDS,
        "required": list(FIELDS),
        "additionalProperties": False,
    }

    def __init__(self, context: Context) -> None:
        self._context = context

    def prepare(self, arguments: Json, *, reply: bool) -> Json:
        prepared = dict(arguments)
        if isinstance(kind := arguments.get("objectType"), str):
            prepared["objectType"] = PLURALS.get(kind.lower(), kind.lower())
        if type(record := arguments.get("objectId")) in (int, str):
            prepared["objectId"] = str(record).strip()
        fields = FIELDS | {"baseUrl": {"type": "string"}}
        schemas.validate(prepared, self.schema | {"properties": fields}, "input")
        return prepared

    async def perform(self, call: Call) -> Json:
        await self._request(call, "PATCH", json={"properties": _values(call)})
        return {name: call.input[name] for name in FIELDS}

    async def recover(self, call: Call) -> Json | None:
        """A second write could undo a colleague's later change, so none is ever called safe."""
        wanted = _values(call)
        try:
            record = await self._request(call, "GET", params={"properties": ",".join(wanted)})
        except Uncertain as error:
            raise Unavailable(str(error)) from error
        now = record.properties
        if now is not None and all((now.get(name) or "") == wanted[name] for name in wanted):
            return {name: call.input[name] for name in FIELDS}
        raise Uncertain("HubSpot's record does not hold the new values. Look at it, then choose.")

    async def _request(self, call: Call, method: str, **options: Any) -> _CrmReply:
        import httpx

        from engine.sources import credentials
        from engine.sources.connectors.hubspot import OBJECTS, SERVICE

        credential = credentials.find(self._context, "hubspot", call.input.get("baseUrl", ""))
        path = f"{OBJECTS}/{call.input['objectType']}/{call.input['objectId']}"
        try:
            async with await asyncio.to_thread(credentials.client_for, SERVICE, credential) as http:
                response = await http.request(method, path, **options)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise Unavailable(f"Cannot reach HubSpot at {credential['url']}.") from error
        except httpx.HTTPError as error:
            raise Uncertain("HubSpot's response was lost.") from error
        status, body = response.status_code, _CrmReply()
        with suppress(ValueError, msgspec.ValidationError, RecursionError):
            body = msgspec.convert(response.json(), _CrmReply)
        said = one_line(str(body.message).replace(credential["token"], "[hidden]"), 400)
        answered = f"HubSpot answered {status}. {said}".strip()
        if status in (401, 403):
            raise Unavailable(
                f"{answered} Run `vocion connect hubspot` with a token that may write."
            )
        if status in LATER:
            raise Unavailable(answered, retry_after(response.headers) or 10)
        if status >= 500 or (response.is_success and body.id is None):
            raise Uncertain(answered)
        if not response.is_success:
            raise VocionError(answered)
        return body


def _values(call: Call) -> dict[str, str]:
    """HubSpot takes and returns every value as text."""
    values = call.input["properties"].items()
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in values}
