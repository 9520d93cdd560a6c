"""A draft's flags, and sharing a small pane between them and the reply."""

from collections.abc import Iterator
from itertools import accumulate, chain

from rich.text import Text

from engine.domain.flag import Flag, MergedFlag, merged
from engine.text import one_line, plural
from vocion_tui.console.text import hang, heading, line

MAX_QUOTED = 3  # Of the texts that one line of flags points at.


def share_out(
    notes: list[Text], flags: list[Flag], width: int, room: int
) -> tuple[list[Text], list[Text]]:
    """The lines for above the reply, which fit in `room`, and those for below it."""
    blocks = [notes, *(list(_merged_lines(flag, width)) for flag in merged(flags))]
    if sum(map(len, blocks)) <= room:
        return list(chain(*blocks)), []
    fitting = sum(used < room for used in accumulate(map(len, blocks)))
    if fitting:
        moved = plural(len(blocks) - fitting, "more flag" if fitting > 1 else "flag")
    else:
        moved = f"A note and {plural(len(blocks) - 1, 'flag')}" if flags else "A note"
    pointer = line((f"{'⚑' if flags else '→'} {moved} below the reply", "warn"))
    below = [Text(), heading(moved, width), *chain(*blocks[fitting:])]
    return [*chain(*blocks[:fitting]), pointer], below


def lines(flags: list[Flag], width: int) -> Iterator[Text]:
    for flag in merged(flags):
        yield from _merged_lines(flag, width)


def _merged_lines(flag: MergedFlag, width: int) -> Iterator[Text]:
    texts = [text for text in flag.texts if text.strip()]
    quoted = [line((one_line(t, max(32, width // 2)), "flag"), " ") for t in texts[:MAX_QUOTED]]
    more = f"and {len(texts) - MAX_QUOTED} more. " if len(texts) > MAX_QUOTED else ""
    said = line(Text("· ").join(quoted), more, (one_line(flag.note or flag.kind, 300), "warn"))
    return hang(("⚑ ", "warn"), said, width)
