"""The language in which the operator reads and types."""

import locale
import os
import re

from engine.config import Config
from engine.errors import BadInput
from engine.text import one_line

_NAMES = """
ar Arabic bg Bulgarian bn Bengali ca Catalan cs Czech da Danish de German el Greek en English
es Spanish et Estonian fa Persian fi Finnish fr French he Hebrew hi Hindi hr Croatian hu Hungarian
id Indonesian it Italian ja Japanese ko Korean lt Lithuanian lv Latvian ms Malay nb Norwegian
nl Dutch nn Norwegian no Norwegian pl Polish pt Portuguese ro Romanian ru Russian sk Slovak
sl Slovenian sr Serbian sv Swedish th Thai tr Turkish uk Ukrainian ur Urdu vi Vietnamese zh Chinese
"""
NAMES = dict(zip(_NAMES.split()[::2], _NAMES.split()[1::2], strict=True))
SYSTEM = "system"  # Choosing this goes back to the system's language.
MAX_NAME = 40


def chosen() -> str:
    """The operator's own setting, else the system's language, else English."""
    if own := Config().read("settings").get("language"):
        return named(str(own))
    variables = map(os.getenv, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    system = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    start = re.split(r"[_.:@-]", system)[0]  # Windows writes German_Germany.
    return NAMES.get(start) or (start if start in NAMES.values() else "English")


def choose(language: str) -> None:
    settings = Config().read("settings")
    settings["language"] = "" if language == SYSTEM else named(language)
    Config().write("settings", settings)


def named(language: str) -> str:
    """A language's name, from a name or a code such as `de`."""
    name = " ".join(language.split())
    if not 1 < len(name) <= MAX_NAME or re.search(r"[\x00-\x1f!-'*-,./:-@\[-^`{-~]|^\W", name):
        raise BadInput(f"{one_line(language, MAX_NAME)!r} is not a language. Name one, as German.")
    return NAMES.get(name.lower(), name)
