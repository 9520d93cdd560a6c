"""The key that marks a mail as ours.

It begins with a random part. In a reply, the rest is a hash of the customer's message, so the mail
itself says what it answers, even to a store that has no record of writing it.
"""

import re
import secrets

KEY_HEADER = "X-Vocion-Key"  # Gmail replaces Message-ID, but keeps this.
QUESTION_LENGTH = 32
_RANDOM_LENGTH = 32
_IN_KEY_HEADERS = re.compile(rb"^%b:\s*([0-9a-f]{32,64})\b" % KEY_HEADER.encode(), re.I | re.M)
_BLANK_LINE = re.compile(rb"\n\r?\n")


def new(message_key: str = "") -> str:
    return secrets.token_hex(_RANDOM_LENGTH // 2) + message_key[-QUESTION_LENGTH:]


def question(key: str) -> str:
    """How the key of the answered message ends. It is empty if the mail answers none."""
    return key[_RANDOM_LENGTH:]


def of_mail(raw: bytes) -> str:
    found = _IN_KEY_HEADERS.search(_BLANK_LINE.split(raw, 1)[0])
    return found[1].decode() if found else ""
