"""What the four Google connectors share."""

from collections.abc import Awaitable, Callable

import msgspec

from engine.mail import google
from engine.mail.accounts import OAuthLogin
from engine.mail.oauth import OAuthBearer
from engine.sources.credentials import Credential, Service
from engine.sources.http import Api

HELP = (
    "Give --client with the JSON file of a desktop OAuth client from Google Cloud, to sign in"
    " through the browser. A pasted access token lasts an hour."
)


def service(
    kind: str, name: str, url: str, scope: str, probe: Callable[[Api], Awaitable[object]]
) -> Service:
    def auth(credential: Credential) -> OAuthBearer:
        login = msgspec.convert(credential, OAuthLogin)
        return OAuthBearer(google.GOOGLE, login, f"Run `vocion connect {kind}`.")

    return Service(
        name, url, HELP, probe, {"accessToken": "Access token"}, auth=auth, google_scope=scope
    )


async def sign_in(client_file: bytes, scope: str, visit: Callable[[str], object]) -> Credential:
    return dict(
        msgspec.to_builtins(await google.sign_in(google.read_client(client_file), [scope], visit))
    )
