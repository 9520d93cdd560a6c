"""Signing in with OAuth as a desktop app, and keeping the token fresh, through Authlib."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import httpx
from msgspec.structs import replace

from engine.errors import Unavailable, VocionError
from engine.mail.accounts import OAuthLogin, Tokens
from engine.mail.transport import TIMEOUT, tls
from engine.text import one_line

if TYPE_CHECKING:
    from authlib.integrations.httpx_client import AsyncOAuth2Client
    from httpx2 import Response

SIGN_IN_SECONDS = 600
TOKEN_SECONDS = 3600  # For a token that does not say how long it lasts.


class Issuer(NamedTuple):
    """Whoever signs users in."""

    name: str
    parameters: Mapping[str, str]  # What its sign-in page needs beyond the standard's own.
    redirect_host: str = "127.0.0.1"


async def sign_in(
    issuer: Issuer, client: OAuthLogin, scopes: Sequence[str], visit: Callable[[str], object]
) -> OAuthLogin:
    """The client with a refresh token. `visit` gets the page that the user must open."""
    verifier, state = secrets.token_urlsafe(64), secrets.token_urlsafe(16)
    async with _session(issuer, client, "Run the command again.") as session:
        async with _listening(state) as (port, answers):
            session.redirect_uri = f"http://{issuer.redirect_host}:{port}"
            session.scope = " ".join(scopes)
            page, _ = session.create_authorization_url(
                client.auth_url, state, verifier, **issuer.parameters
            )
            visit(page)
            try:
                answer = await asyncio.wait_for(answers.get(), SIGN_IN_SECONDS)
            except TimeoutError:
                late = "Nobody signed in within ten minutes. Run the command again."
                raise VocionError(late) from None
        if "code" not in answer:
            said = filter(None, (answer.get("error"), answer.get("error_description")))
            why = one_line(": ".join(said), 400).rstrip(".")
            raise VocionError(f"{issuer.name} did not sign you in: {why}.")
        tokens = await session.fetch_token(code=answer["code"], code_verifier=verifier)
    granted = tokens.get("scope", " ".join(scopes)).split()
    if "refresh_token" not in tokens or not _names(scopes) <= _names(granted):
        raise VocionError(
            f"{issuer.name} granted only part of the access. Sign in again; tick every box."
        )
    return replace(client, refresh_token=tokens["refresh_token"])


async def renew(
    issuer: Issuer, client: OAuthLogin, refresh_token: str, cure: str, scopes: Sequence[str] = ()
) -> Tokens:
    """It uses a client of its own, so that its failure is never taken for a write's."""
    async with _session(issuer, client, cure) as session:
        session.scope = " ".join(scopes) or None
        got = await session.refresh_token(refresh_token=refresh_token)
        expires_at = float(got.get("expires_at") or time.time() + TOKEN_SECONDS)
        return Tokens(got.get("refresh_token") or refresh_token, got["access_token"], expires_at)


class OAuthBearer(httpx.Auth):
    """A token that cannot be had, or is refused, raises `Unavailable`, which ends with `cure`."""

    def __init__(self, issuer: Issuer, login: OAuthLogin, cure: str) -> None:
        self._issuer, self._login, self._cure = issuer, login, cure
        self._tokens = Tokens(login.refresh_token, login.access_token)
        self._one_refresh = asyncio.Lock()

    async def async_auth_flow(
        self, request: httpx.Request
    ) -> AsyncGenerator[httpx.Request, httpx.Response]:
        can_refresh = bool(self._login.refresh_token)
        for is_retry in (False, True) if can_refresh else (False,):
            async with self._one_refresh:
                if can_refresh and (is_retry or self._tokens.has_expired):
                    refresh = self._tokens.refresh
                    self._tokens = await renew(self._issuer, self._login, refresh, self._cure)
            token = self._tokens.access
            if not re.fullmatch("[!-~]+", token):  # httpx would quote it in its error.
                break
            request.headers["Authorization"] = f"Bearer {token}"
            if (yield request).status_code != 401:
                return
        raise Unavailable(
            f"{self._issuer.name} refused the token: it has expired or is wrong. {self._cure}"
        )


def _names(scopes: Sequence[str]) -> set[str]:
    """Microsoft repeats scopes in a spelling of its own, and leaves out `offline_access`."""
    return {scope.rpartition("/")[2].lower() for scope in scopes} - {"offline_access"}


@asynccontextmanager
async def _session(
    issuer: Issuer, client: OAuthLogin, cure: str
) -> AsyncIterator["AsyncOAuth2Client"]:
    """A connection to the token service. Every failure of that service raises `Unavailable`."""
    session = await asyncio.to_thread(_authlib_client, client)
    from authlib.integrations.httpx_client import OAuthError
    from httpx2 import HTTPStatusError, RequestError

    service = f"{issuer.name}'s sign-in service"
    try:
        async with session:
            yield session
    except OAuthError as error:
        why = one_line(str(error.error))
        expired = f"The {issuer.name} sign-in has expired or was revoked ({why}). {cure}"
        raise Unavailable(expired, 60) from error
    except (HTTPStatusError, ValueError, KeyError) as error:
        raise Unavailable(f"{service} gave no token. Try later.") from error
    except RequestError as error:
        raise Unavailable(f"Cannot reach {service} at {error.request.url.host}.") from error


def _authlib_client(client: OAuthLogin) -> "AsyncOAuth2Client":
    """This imports a library and loads certificates, so it runs in a thread."""
    from authlib.integrations.httpx_client import AsyncOAuth2Client

    session = AsyncOAuth2Client(
        client.client_id,
        client.client_secret,
        token_endpoint_auth_method="client_secret_post" if client.client_secret else "none",
        token_endpoint=client.token_url,
        code_challenge_method="S256",
        timeout=TIMEOUT,
        verify=tls(),
    )
    for hook in ("access_token_response", "refresh_token_response"):
        session.register_compliance_hook(hook, _unless_outage)
    return session


def _unless_outage(response: "Response") -> "Response":
    """Only a 400 or a 401 refuses the sign-in. Authlib would take a throttled request for one."""
    return response if response.status_code in (400, 401) else response.raise_for_status()


@asynccontextmanager
async def _listening(state: str) -> AsyncIterator[tuple[int, asyncio.Queue[dict[str, str]]]]:
    """A port on this machine for the browser to return to, and the answers that it brings."""
    answers = asyncio.Queue[dict[str, str]]()

    async def redirected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            _, target, _ = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split(" ", 2)
            answer = dict(parse_qsl(urlsplit(target).query))
            if answer.get("state") == state:
                writer.write(_page("200 OK", "You can close this tab and return to Vocion."))
                answers.put_nowait(answer)
            else:
                writer.write(_page("400 Bad Request", "This is not the sign-in that is waiting."))
        writer.close()

    server = await asyncio.start_server(redirected, "127.0.0.1", 0)
    try:
        yield server.sockets[0].getsockname()[1], answers
    finally:
        server.close()


def _page(status: str, text: str) -> bytes:
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {len(text)}"
    return f"{head}\r\nConnection: close\r\n\r\n{text}".encode()
