"""What is particular to signing in to Google. Any Google API can use it."""

import json
from collections.abc import Callable, Sequence

from engine.errors import BadInput
from engine.mail import oauth
from engine.mail.accounts import OAuthLogin
from engine.mail.transport import secure_url

GOOGLE = oauth.Issuer("Google", {"access_type": "offline", "prompt": "consent"})


def read_client(data: bytes) -> OAuthLogin:
    """Read the JSON file that Google Cloud gives for an OAuth client."""
    try:
        client = json.loads(data)["installed"]
        return OAuthLogin(
            client_id=client["client_id"].strip(),
            client_secret=client.get("client_secret", "").strip(),
            auth_url=secure_url(client["auth_uri"]),
            token_url=secure_url(client["token_uri"]),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BadInput(
            "That is not the JSON file of a desktop OAuth client. In Google Cloud, create a"
            ' client of the type "Desktop app" and download its JSON.'
        ) from None


async def sign_in(
    client: OAuthLogin, scopes: Sequence[str], visit: Callable[[str], object]
) -> OAuthLogin:
    urls = [f"https://www.googleapis.com/auth/{scope}" for scope in scopes]
    return await oauth.sign_in(GOOGLE, client, urls, visit)
