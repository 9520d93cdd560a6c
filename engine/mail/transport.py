"""Where a credential may travel: over verified TLS, or within this machine."""

import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from engine.errors import BadInput
from engine.text import one_line

TIMEOUT = 30  # Seconds of silence from a mail server.


@cache
def tls() -> ssl.SSLContext:
    """Loading the authorities is slow, so every HTTP client shares them."""
    import httpx

    return httpx.create_ssl_context()


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def secure_url(url: str) -> str:
    """The address without its last slash, or `BadInput` if a token sent there could be read."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        private = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host))
        if private and host and parts.port != 0 and url.isprintable():
            return url.rstrip("/")
    raise BadInput(f"{one_line(url)!r} cannot take a credential. Give an https:// address.")
