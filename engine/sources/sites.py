"""Where the `web` connector may connect: to one site, and to no private address by surprise."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network

import httpx

from engine.mail.transport import tls
from engine.sources.http import Refused

_IPV4_INSIDE = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"), ip_network("::/96"))


def same_site(start: httpx.URL, url: httpx.URL) -> bool:
    """The same origin, but for `www.` and a step up to https."""
    secured = (url.scheme, url.port, start.port) == ("https", None, None)
    same_host = url.host.removeprefix("www.") == start.host.removeprefix("www.")
    return same_host and (secured or (url.scheme, url.port) == (start.scheme, start.port))


def check_addresses(host: str, addresses: Sequence[str], *, private: bool) -> None:
    """Refuse a name that leads inside the network, unless the source says that it should.

    Link-local addresses, where clouds keep their instances' keys, are refused in every case.
    """
    with suppress(ValueError):
        private = private or bool(ip_address(host))  # The address itself was shown and accepted.
    for text in addresses:
        address = ip_address(text)
        wrapped = not address.is_loopback and any(address in net for net in _IPV4_INSIDE)
        if isinstance(address, IPv6Address) and (wrapped or address.sixtofour):
            address = address.sixtofour or ip_address(address.packed[-4:])
        if address.is_link_local or address.is_multicast or address.is_unspecified:
            raise Refused(f"{host} is at {text}, which is no web site's address.")
        if not (address.is_global or private or (host == "localhost" and address.is_loopback)):
            raise Refused(
                f"{host} is at the private address {text}. If it is your own intranet, set"
                " `allowPrivate: true`."
            )


class Guarded(httpx.AsyncHTTPTransport):
    """Looks each host up once, checks the answer, and connects to that very address."""

    def __init__(self, private: bool) -> None:
        # A kept connection is found by address, so another host could borrow its certificate.
        super().__init__(tls(), limits=httpx.Limits(max_keepalive_connections=0))
        self._private, self._addresses = private, dict[str, list[str]]()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        if host not in self._addresses:
            try:
                found = await asyncio.get_running_loop().getaddrinfo(
                    host, None, type=socket.SOCK_STREAM
                )
            except OSError as error:
                raise httpx.ConnectError(error.strerror or "no such host") from error
            addresses = [str(each[4][0]) for each in found]
            check_addresses(host, addresses, private=self._private)
            self._addresses[host] = addresses
        addresses = self._addresses[host]
        while True:
            pinned = httpx.Request(
                request.method,
                request.url.copy_with(host=addresses[0]),
                headers=request.headers,
                extensions={**request.extensions, "sni_hostname": host},
            )
            try:
                return await super().handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if len(addresses) == 1:
                    raise
                del addresses[0]
