"""Help: a screen's keys, and the signs of the queue."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.text import Text

from vocion_tui.console.bindings import KeyGroups, documented
from vocion_tui.console.pages import evidence, rows
from vocion_tui.console.text import hang, heading, keyed, line, to_width, wrap

SIGNS = [
    (("⚑", "warn"), "Flagged: something in it needs a second look"),
    (("✎", "info"), "You have edited it"),
    (("↻", "accent"), "Stale: a file that fed it has changed"),
    (("▲", "alarm"), "Approving sends live mail, not a draft"),
    (("●", "accent"), "Marked"),
    *((sign, f"Priority: {name}") for name, sign in rows.URGENCY.items()),
    *(((sign, style), word.capitalize()) for sign, word, style in rows.STATUSES.values()),
]
COLUMN = 68  # Help takes two columns if each can be this wide.
KEY_WIDTH = 12


def keys(groups: KeyGroups, width: int) -> Iterator[Text]:
    count = max(1, min(2, width // COLUMN))
    room = (width - 3 * (count - 1)) // count
    columns: list[list[Text]] = [[] for _ in range(count)]
    for title, group in groups.items():
        listed = [(" ".join(names), does) for names, does in documented(group)]
        margin = max([KEY_WIDTH, *(len(names) + 2 for names, _ in listed)])
        column = min(columns, key=len)
        column.append(heading(title, room))
        for names, does in listed:
            column += hang(
                (names.ljust(margin), "key"), keyed(does, "" if names else "muted"), room
            )
        column.append(Text())
    for cells in zip_longest(*columns, fillvalue=Text()):
        yield Text("   ").join(to_width(cell, room) for cell in cells)


def signs(width: int) -> Iterator[Text]:
    for sign, means in SIGNS:
        yield from wrap(line(sign, "  ", means), width)
    yield line(("[-old-]", "removed"), ("{+new+}", "added"), "  A change, in the diff")
    yield from (Text(), heading("Beside a line of the reply", width))
    for look in evidence.LOOKS.values():
        name = look.name if look.sign else f"{look.name}, which is paler or in italics"
        yield from hang((f"{look.sign:3}", look.style), line(f"{name}. {look.means}"), width)
