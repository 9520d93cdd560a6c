"""Credentials for services. Each is kept with an address, and is sent nowhere else."""

import os
import re
from collections.abc import Awaitable, Callable, Generator, Mapping
from dataclasses import dataclass, field

import httpx

from engine.context import Context
from engine.errors import BadInput, Unavailable, VocionError
from engine.mail.transport import TIMEOUT, secure_url, tls
from engine.sources.connector import load
from engine.sources.http import AGENT, Api

FILE = "credentials"  # It lists the credentials of each kind of source, the newest first.

Credential = dict[str, str]  # The values of its service's `fields`, and its `url`.


class Bearer(httpx.Auth):
    def __init__(self, credential: Credential) -> None:
        self._token = credential["token"]

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response]:
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request


@dataclass(frozen=True, slots=True)
class Service:
    """How to sign in to one kind of source. Its connector names it `SERVICE`."""

    name: str
    url: str  # Empty where every customer has an address of their own.
    help: str  # Where a credential comes from.
    probe: Callable[[Api], Awaitable[object]]  # A cheap read that a wrong credential fails.
    # Each part of a credential has a name, and the words that ask for it.
    fields: Mapping[str, str] = field(default_factory=lambda: {"token": "Token"})
    optional: tuple[str, ...] = ()
    auth: Callable[[Credential], httpx.Auth] = Bearer
    headers: Callable[[Credential], Mapping[str, str]] = lambda _: {}  # Any others that it fills.
    google_scope: str = ""  # With one, `vocion connect` can sign in through the browser.
    downloads: str = ""  # A domain of the vendor's that needs the credential stored for `url` too.
    pause: float = 0  # Seconds between requests, for a service with a low rate limit.


def service(kind: str) -> Service:
    found: Service | None = getattr(load(kind), "SERVICE", None)
    if found is None:
        raise BadInput(f"A {kind} source needs no credential.")
    return found


def variable(kind: str, name: str) -> str:
    """The environment variable for a field: VOCION_JIRA_API_TOKEN for jira's apiToken."""
    return f"VOCION_{kind.replace('-', '_')}_{re.sub('(?=[A-Z])', '_', name)}".upper()


def checked(kind: str, given: Credential) -> Credential:
    """A credential as it was typed, trimmed, with an address that is safe to send it to."""
    about = service(kind)
    credential = {name: text for name, value in given.items() if (text := value.strip())}
    signed_in = "refreshToken" in credential or "profile" in credential
    for name, label in about.fields.items():
        if name not in credential and name not in about.optional and not signed_in:
            raise BadInput(f"{about.name}: the {label.lower()} is missing. {about.help}")
        if not re.fullmatch("[!-~]*", credential.get(name, "")):
            raise BadInput(f"{about.name}: the {label.lower()} holds a space or a stray character.")
    return credential | {"url": address(kind, credential.get("url", ""))}


def address(kind: str, typed: str) -> str:
    """What was typed, else the vendor's address, if a credential can safely go there."""
    about = service(kind)
    if not (url := typed.strip() or about.url):
        raise BadInput(f"{about.name} needs its address: --url, or {variable(kind, 'url')}.")
    if re.search("[@?#]", url):
        raise BadInput(f"{about.name}'s address must hold no password, `?` or `#`.")
    return secure_url(url if "://" in url else f"https://{url}")


def store(context: Context, kind: str, credential: Credential) -> None:
    stored = context.config.read(FILE)
    others = [each for each in stored.get(kind, []) if each["url"] != credential["url"]]
    context.config.write(FILE, stored | {kind: [credential, *others]})


def forget(context: Context, kind: str) -> int:
    stored = context.config.read(FILE)
    count = len(stored.pop(kind, []))
    context.config.write(FILE, stored)
    return count


def find(context: Context, kind: str, wanted: str = "") -> Credential:
    """The environment's credential, else the newest. A `wanted` address only chooses among them."""
    about = service(kind)
    if context.demo:
        raise Unavailable(f"The demo contacts nothing, so it cannot reach {about.name}.")
    known: list[Credential] = context.config.read(FILE).get(kind, [])
    given = {name: os.environ.get(variable(kind, name), "") for name in about.fields}
    if any(given.values()):
        known.insert(0, checked(kind, given | {"url": os.environ.get(variable(kind, "url"), "")}))
    if not known:
        raise Unavailable(f"{about.name} is not connected. Run `vocion connect {kind}`.")
    if not wanted:
        return known[0]
    wanted = address(kind, wanted)
    same_host = [each for each in known if _origin(each["url"]) == _origin(wanted)]
    if not same_host:
        raise Unavailable(
            f"The {about.name} credential is for {known[0]['url']}, so it was not sent to"
            f" {wanted}. If you trust that address, run `vocion connect {kind} --url` with it."
        )
    return max(same_host, key=lambda each: each["url"] == wanted)


def client_for(about: Service, credential: Credential) -> httpx.AsyncClient:
    """It refuses any request to another address. Make it in a thread, as the first is slow."""
    home = credential["url"]

    async def stay_home(request: httpx.Request) -> None:
        scheme, host, port = origin = _origin(request.url)
        vendor = bool(about.downloads) and home == about.url and (scheme, port) == ("https", None)
        if origin != _origin(home) and not (vendor and f".{host}".endswith(f".{about.downloads}")):
            raise VocionError(
                f"{about.name} pointed to {scheme}://{request.url.netloc.decode()}, which was not"
                f" contacted: the credential is only for {home}."
            )

    return httpx.AsyncClient(
        base_url=home,
        auth=about.auth(credential),
        headers={"User-Agent": AGENT, **about.headers(credential)},
        timeout=TIMEOUT,
        verify=tls(),
        event_hooks={"request": [stay_home]},
    )


def _origin(address: str | httpx.URL) -> tuple[str, str, int | None]:
    url = httpx.URL(address)
    return url.scheme, url.host, url.port
