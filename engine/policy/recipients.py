"""The bare addresses that a mail call goes to."""

import re

FIELDS = ("to", "cc", "bcc")

_BARE = re.compile(r"[\w.+'=-]+@[\w.-]+")


def addresses(value: object) -> list[str]:
    """What cannot be read as an address is returned with a mark that no domain pattern passes."""
    if isinstance(value, list):
        return [address for item in value for address in addresses(item)]
    if value is None:
        return []
    parts = [part for each in str(value).replace(";", ",").split(",") if (part := each.strip())]
    if all(map(_BARE.fullmatch, parts)):
        return parts
    from email.utils import getaddresses

    try:
        parsed = [address for _, address in getaddresses([", ".join(parts)])]
    except RecursionError:
        parsed = [""]
    if all(parsed):
        return parsed
    # Whatever a mailer might make of it is judged too, so that a block still applies.
    words = re.split(r"""[\s<>,()":\[\]]+""", " ".join(parts))
    return [*filter(_BARE.fullmatch, words), "(unreadable address)"]
