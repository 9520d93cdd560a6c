"""Help, the palette, the theme, the demo's keys, and quitting."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from rich.text import Text

from engine.config import Config
from engine.errors import VocionError
from engine.service.worker import STOP_SECONDS, deliver_held
from engine.sources.sync import sync
from engine.views import queue
from engine.waiting import at_most
from engine.workspace.starter import next_sample
from vocion_tui.console import keys, when
from vocion_tui.console.desk import Desk
from vocion_tui.console.pages import bars, rows
from vocion_tui.console.presses import PAUSE_SECONDS
from vocion_tui.console.screens.dialogs import Confirm
from vocion_tui.console.screens.viewer import Viewer
from vocion_tui.console.text import Page, fit, hang, heading, line, wrap

SIGNS = [
    (("⚑", "warn"), "Flagged: something in it needs a second look"),
    (("✎", "info"), "You have edited it"),
    (("↻", "accent"), "Stale: a file that fed it has changed"),
    (("▲", "alarm"), "Approving sends live mail, not a draft"),
    (("●", "accent"), "Marked"),
    *((sign, f"Priority: {name}") for name, sign in rows.URGENCY.items()),
    *(((sign, style), word.capitalize()) for sign, word, style in rows.STATUSES.values()),
]
COLUMN = 68  # Help takes as many columns of this width as fit.


async def help(desk: Desk) -> None:
    tabs: list[tuple[str, Page]] = [("Keys", partial(_keys, desk.state.demo)), ("Signs", _signs)]
    await desk.app.push_screen(Viewer("Help", tabs))


def _keys(demo: bool, width: int) -> Iterator[Text]:
    count = max(1, min(2, width // COLUMN))
    room, groups = (width - 3 * (count - 1)) // count, []
    for title, group in keys.TABLE.items():
        groups.append([heading(title, room)])
        for names, does in keys.documented(
            [k for k in group if demo or k.applies is not when.demo]
        ):
            said = line((does, "" if names else "muted"))
            groups[-1] += hang((f"{' '.join(names):<12}", "key"), said, room)
        groups[-1].append(Text())
    columns: list[list[Text]] = [[] for _ in range(count)]
    for rows_of_group in groups:
        min(columns, key=len).extend(rows_of_group)
    for at in range(max(map(len, columns))):
        cells = (
            fit(column[at], room) if at < len(column) else Text(" " * room) for column in columns
        )
        yield Text("   ").join(cells)


def _signs(width: int) -> Iterator[Text]:
    for sign, means in SIGNS:
        yield from wrap(line(sign, "  ", means), width)
    yield line(("[-old-]", "removed"), ("{+new+}", "added"), "  A change, in the diff")


async def palette(desk: Desk) -> None:
    """The decisions come last, so that enter alone picks none of them."""
    usable = sorted(keys.usable(desk.state), key=lambda key: key in keys.TABLE["Decide"])
    commands = [
        (f"{key.does}  ({key.shown})", partial(desk.start, f"{keys.GENERAL}run_picked", key))
        for key in usable
    ]
    await desk.app.search_commands(commands, "Find a command")


async def run_picked(desk: Desk, key: keys.Key) -> None:
    """The palette guesses at what was meant, so it asks before a key that decides at once."""
    if key.keys[0] in ("a", "x"):
        if not await desk.ask(Confirm(f"{key.does}?", "", "go on")):
            return
        desk.presses.end_burst()
    desk.press(key.keys[0])


async def toggle_theme(desk: Desk) -> None:
    dark = not desk.app.current_theme.dark
    desk.console.use_theme(dark=dark)
    await asyncio.to_thread(Config().write, "console", {"theme": "dark" if dark else "light"})


async def new_ticket(desk: Desk) -> None:
    """Drop a sample in inbox/, as a user would a mail file, and go to its ticket."""
    read = desk.session.store.read
    before = set(await read(queue.keys, "waiting"))
    if not next_sample(desk.session.root):
        desk.say("That was the last sample. Drop any mail file in inbox/, and it becomes a ticket.")
        return
    await sync(desk.engine)
    arrived = [key for key in await read(queue.keys, "waiting") if key not in before]
    desk.state.view, desk.state.search = "waiting", ""
    await desk.listing.refresh(arrived[-1] if arrived else None)
    desk.say("A new ticket has arrived in inbox/.", "good")


async def toggle_guide(desk: Desk) -> None:
    mark = desk.session.root / bars.GUIDE_HIDDEN
    if desk.state.guide:
        mark.touch()
    else:
        mark.unlink(missing_ok=True)
    desk.state.guide = bars.guide(desk.session.root)
    desk.draw_bars()


async def leave(desk: Desk) -> None:
    """Keep any open edit, deliver what was approved here, and go. A second `q` does not wait."""
    if desk.presses.undo:  # Quitting would make a decision final that may yet be "a quick note".
        desk.free_keys()
        await asyncio.sleep(PAUSE_SECONDS)
        if desk.presses.typing:
            return
    if desk.editor:
        [close] = keys.rows("escape", desk.state)
        await desk.perform(close.target)
        if desk.editor:  # Closing it was called off.
            return
    if desk.state.leaving:
        desk.app.exit()
    else:
        await _deliver_and_exit(desk)


async def stop(desk: Desk) -> None:
    """Leave with nobody to ask. An open file is not saved, and its typing waits as it is."""
    if desk.state.mode == "reply":
        with suppress(VocionError):
            await at_most(STOP_SECONDS, desk.perform(f"{keys.EDIT}close"))
    if not desk.state.leaving:
        await _deliver_and_exit(desk)


async def _deliver_and_exit(desk: Desk) -> None:
    desk.state.leaving = True
    try:
        if desk.session.held:
            desk.say("Delivering what you approved…", advice="`q` leaves that to the next start.")
            desk.free_keys()
            await deliver_held(desk.engine, desk.session.held)
    finally:
        desk.app.exit()
