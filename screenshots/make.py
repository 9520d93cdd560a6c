"""Photograph the real console on the demo's tickets: `python -m screenshots.make`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.console.driver import UNHURRIED, console
from vocion_tui.cli.start import create

FOLDER = Path(__file__).parent
WIDE, SMALL = (140, 38), (80, 24)
# Scene of the tour → the file that keeps it.
KEPT = {
    (WIDE, "dark"): {
        "diff": "console",
        "evidence": "evidence",
        "insert": "insert",
        "editing": "editing",
        "skill": "live-skill",
        "policy": "policy-change",
        "stats": "stats",
        "workspace": "workspace",
        "replay": "replay",
        "chat": "chat",
    },
    (WIDE, "light"): {"side-by-side": "light"},
    (SMALL, "dark"): {"flagged": "80x24"},
}


async def tour(ui, root):
    """Work the demo as a reviewer would, and name each scene."""
    await ui.until(lambda: ui.main.state.counts.views["skipped"] == 2 and _all_drafted(ui))
    yield "start"
    await ui.press("h", "j", "j", "j")
    yield "flagged"
    await ui.press("=", "=", "=")
    yield "evidence"
    await ui.press("escape", "e", "ctrl+n")
    yield "insert"
    await ui.press("escape", "delete", "delete", *"Hello", "down", "down", "home")
    await ui.press(*["delete"] * len("Thanks for getting in touch"), *"I am sorry")
    yield "editing"
    await ui.press("escape")
    yield "diff"
    await ui.press("d", "3", "+")
    yield "zoomed"
    await ui.press("+", "1")
    yield "side-by-side"
    await ui.press("d", "d", "k", "f")
    area = ui.main.editor_pane.area
    area.move_cursor((area.cursor_location[0] + 2, 0))  # Arrow keys would count wrapped rows.
    await ui.press(*["delete"] * len("Thanks"), *"Thank you", "ctrl+s")
    await ui.see("before → after")
    yield "skill"
    await ui.press("escape", "U")
    yield "stale"
    await ui.press("y")
    await ui.see("Redrafted")
    await ui.press("4", "j", "j", "j", "j", "enter")
    yield "prompt"
    await ui.press("escape", "1", "i")
    yield "context"
    await ui.press("escape", "r", *"too stiff")
    yield "reject"
    await ui.press("enter", "p")
    yield "snooze"
    await ui.press("escape")
    await ui.approve()
    await ui.press("g", "space", "space", "space", "space", "a")
    yield "marked"
    while ui.app.screen is not ui.main:  # It scrolls through the drafts first.
        await ui.type("y", UNHURRIED)
    await ui.press("/", *"order")
    yield "search"
    await ui.press("escape", "]")
    yield "empty"
    await ui.press("]")
    await ui.until(lambda: "Drafted" in ui.pane("reply"))
    yield "done"
    await ui.press("]")
    yield "skipped"
    await ui.press("escape", "s")
    yield "stats"
    await ui.press("escape", "?")
    yield "help"
    await ui.press("escape", ":", *"snoo")
    await asyncio.sleep(0.6)
    yield "palette"
    await ui.press("escape")
    await ui.press("c", *"Can I return a lamp that arrived broken?", "enter")
    await ui.see("[1]")
    yield "chat"
    await ui.press("escape")
    await ui.until(lambda: ui.app.screen is ui.main)
    await ui.press("w", "e", "delete", "delete", *"Hello", "ctrl+s")
    await ui.see("{+Hello+}")
    await ui.press("escape")
    yield "workspace"
    await ui.press("T")
    await ui.see("closer")
    yield "replay"
    await ui.press("escape", "escape", "U", "y")
    await ui.see("Redrafted")
    policy = root / "policy.yaml"
    rule = "\npolicies:\n  - match: gmail.send\n    action: block\n"
    rule += '    conditions:\n      - {arg: to, match: "jo@*"}\n'
    policy.write_text(policy.read_text("utf-8") + rule, "utf-8")
    await ui.see("waits for you")
    await ui.press("P")
    yield "policy"


def _all_drafted(ui):
    return len(ui.main.queue.keys) > 5 and all(key[0] == "r" for key in ui.main.queue.keys)


async def photograph(size, theme):
    """Each scene's name and SVG."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(VOCION_CONFIG_DIR=scratch, LOGNAME="you")
        root = Path(scratch, "demo")
        await create(root, samples=True)
        async with console(root, size=size, model="builtin", demo=True) as ui:
            ui.app.use_theme(dark=theme == "dark")
            async for scene in tour(ui, root):
                await ui.pilot.pause(0.1)
                yield scene, _portable(ui.app.export_screenshot(simplify=True))


def _portable(svg):
    """Fetch no font, and keep the grid in viewers that trim spaces or ignore `textLength`."""
    svg = re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)
    svg = svg.replace("font-size: 20px;", "font-size: 19.83px; font-variant-ligatures: none;")
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


async def main():
    for (size, theme), names in KEPT.items():
        async for scene, svg in photograph(size, theme):
            if scene in names:
                (FOLDER / f"{names[scene]}.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
