"""Where a model's name leads. A workspace picks the name; only the user picks address and key."""

import ipaddress
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from engine.context import Context
from engine.errors import BadInput, Unavailable
from engine.text import one_line

CONFIG = "models"
OLLAMA = "ollama"
# The providers whose models a workspace may name freely once the user has supplied a key. Others
# in litellm may sign in, read credential files or start programs, so the user names each model.
ADDRESSES = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
    "mistral": "https://api.mistral.ai/v1",
    "groq": "https://api.groq.com/openai/v1",
    "deepseek": "https://api.deepseek.com",
    "xai": "https://api.x.ai/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    OLLAMA: "http://localhost:11434",
}
SELF_HOSTED = ("openai", OLLAMA, "lm_studio", "llamafile", "hosted_vllm")
# Names that need no provider before them, and that are hosted even behind a local proxy.
FAMILIES = {"openai": r"gpt-\d|o\d\b", "anthropic": "claude-", "gemini": "gemini-"}
NAME = re.compile(r"(?!.*(\.\.|//))[a-z][a-z0-9_-]*/\w[\w.:@/-]{0,200}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Route:
    provider: str
    name: str
    url: str = ""  # Empty where litellm finds the address itself.
    key: str = field(default="", repr=False)
    source: Literal["stored", "environment", ""] = ""  # Of the address and the key.

    @property
    def model(self) -> str:
        return f"{self.provider}/{self.name}"

    @property
    def variable(self) -> str:
        """How litellm's environment variables for this provider begin."""
        return self.provider.upper().replace("-", "_")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2] or self.provider

    @property
    def nearby(self) -> bool:
        """On this machine or its own network."""
        host = urlsplit(self.url).hostname or ""
        try:
            return not ipaddress.ip_address(host).is_global
        except ValueError:
            return bool(host) and ("." not in host or host.endswith((".local", ".internal")))

    @property
    def local(self) -> bool:
        """Runs on the user's own hardware: free, and best at one call at a time."""
        relayed = family(self.name) or self.name.endswith(("-cloud", ":cloud"))
        return self.provider in SELF_HOSTED and self.nearby and not relayed

    @property
    def needs_key(self) -> bool:
        return not self.key and self.provider != OLLAMA and self.url == ADDRESSES.get(self.provider)

    @property
    def entry(self) -> str:
        """What a stored connection is filed under: a provider, or this one model.

        An OpenAI-compatible server may answer to any name, so it must not get its provider's.
        """
        other_server = self.provider == "openai" and self.url != ADDRESSES["openai"]
        return self.model if other_server or self.provider not in ADDRESSES else self.provider


def family(name: str) -> str:
    return next((provider for provider, start in FAMILIES.items() if re.match(start, name)), "")


def parse(model: str, url: str = "", key: str = "") -> Route:
    full = f"{family(model)}/{model}" if family(model) else model
    if not NAME.fullmatch(full):
        raise BadInput(
            f"{one_line(model, 60)!r} is not a model's name. Write builtin or provider/name, such"
            " as ollama/llama3.1."
        )
    provider, _, name = full.partition("/")
    provider = OLLAMA if provider == "ollama_chat" else provider
    if url and not _is_address(url):
        raise BadInput(f"The address for {full} must be a URL, such as http://localhost:8080/v1.")
    if not re.fullmatch(r"[!-~]*", key := key.strip()):
        raise BadInput(f"The key for {full} has spaces or unusual characters. Copy it again.")
    return Route(provider, name, url.rstrip("/") or ADDRESSES.get(provider, ""), key)


def lookup(context: Context, model: str) -> Route:
    """The model with its address and key, which always come from the same place."""
    route, stored = parse(model), context.config.read(CONFIG)
    if given := stored.get(route.model) or stored.get(route.provider):
        return replace(parse(model, **given), source="stored")
    url = os.getenv(f"{route.variable}_API_BASE") or os.getenv(f"{route.variable}_BASE_URL", "")
    key = os.getenv(f"{route.variable}_API_KEY", "")
    return replace(parse(model, url, key), source="environment") if url or key else route


def find(context: Context, model: str) -> Route:
    """A route that the user has set up, or `Unavailable` with the way to do so."""
    try:
        route = lookup(context, model)
    except BadInput as error:
        raise Unavailable(str(error)) from error
    connect = f"Run `vocion connect model {route.model}`"
    if route.needs_key:
        raise Unavailable(f"{model} has no key. {connect}, or set {route.variable}_API_KEY.")
    allowed = ("stored", "environment") if route.provider in ADDRESSES else ("stored",)
    if route.source not in allowed and model != context.model:
        raise Unavailable(f"{model} is not connected. {connect}.")
    return route


def is_local(context: Context, model: str) -> bool:
    try:
        return find(context, model).local
    except Unavailable:
        return False


def has_another(context: Context, route: Route) -> bool:
    """Whether a connection is stored for any other model or provider."""
    return bool(context.config.read(CONFIG).keys() - {route.model, route.entry})


def store(context: Context, route: Route, spared: Iterable[str] = ()) -> None:
    """The `spared` models keep their address and key, even if they have the same provider."""
    stored = context.config.read(CONFIG)
    stored.pop(route.model, None)
    others = []
    for name in spared:
        with suppress(Unavailable):
            others.append(find(context, name))
    moves_another = any(
        each.provider == route.provider
        and each.model != route.model
        and (each.url, each.key) != (route.url, route.key)
        for each in others
    )
    entry = route.model if moves_another else route.entry
    context.config.write(CONFIG, stored | {entry: {"url": route.url, "key": route.key}})


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
