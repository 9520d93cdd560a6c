"""The screens over the main one. Their bindings feed the footer, help and the docs."""

import re
from pathlib import Path

import pytest
from textual import actions

from tests.attachments.files import part, with_parts
from tests.console.test_app import key_tables, matches
from tests.support import take
from vocion_tui.console.screens.agents.screen import AgentsScreen
from vocion_tui.console.screens.attachments import AttachmentsScreen
from vocion_tui.console.screens.case import CaseScreen
from vocion_tui.console.screens.chat.screen import ChatScreen
from vocion_tui.console.screens.evals import EvalsScreen
from vocion_tui.console.screens.learnings.screen import LearningsScreen
from vocion_tui.console.screens.replay import ReplayScreen
from vocion_tui.console.screens.sources import SourcesScreen
from vocion_tui.console.screens.tuning import TuningScreen
from vocion_tui.console.screens.versions import VersionsScreen
from vocion_tui.console.screens.workspace.screen import WorkspaceScreen

MISSION = "slug: sweep\nname: Sweep\ngoal: Find them.\nagent: support"
DOCS = Path(__file__).parents[2] / "docs"
SCREENS = {
    "authoring": {"w": WorkspaceScreen},
    "evals": {"X": EvalsScreen, "C": CaseScreen},
    "versions": {"V": VersionsScreen},
    "replay": {"T": ReplayScreen},
    "tuning": {"^": TuningScreen},
    "attachments": {"I": AttachmentsScreen},
    "answers": {"L": LearningsScreen},
    "chat": {"c": ChatScreen, "@": AgentsScreen, "S": SourcesScreen},
}


@pytest.mark.parametrize("page", SCREENS)
def test_the_docs_list_each_key_table(page):
    path = DOCS / f"{page}.md"
    text = path.read_text("utf-8")
    for screen in SCREENS[page].values():
        tables = key_tables({title: own for title, own in screen.KEYS.items() if title != "Moving"})
        mark = f"<!-- keys: {screen.NAME} -->\n"
        text, count = re.subn(f"(?s){mark}.*?<!-- end -->", f"{mark}{tables}\n<!-- end -->", text)
        assert count == 1, screen.NAME
    matches(path, text)


async def test_every_screen_has_help_and_names_it_in_the_footer(office):
    await office.do(take, with_parts(part("a.txt", b"a"), From="Ann <ann@example.com>"))
    await office.cli("reviews", "reject", 1)
    async with office.open(size=(80, 24)) as ui:
        await ui.press("/", *"Ann", "enter")
        await ui.until(lambda: ui.main.state.item)
        for opens, screen in (pair for page in SCREENS.values() for pair in page.items()):
            for binding in screen.BINDINGS:
                assert hasattr(screen, f"action_{actions.parse(binding.action)[1]}")
            key = "f1" if screen is ChatScreen else "?"
            await ui.press(opens)
            await ui.see(screen.NAME, "esc back", f"{key} help")
            await ui.press(key)
            await ui.see("Help", next(each.tooltip for each in screen.BINDINGS if each.tooltip))
            await ui.press("escape", "escape")
            assert ui.app.screen is ui.main


@pytest.mark.parametrize(
    ("opens", "row", "page"),
    [("w", "policy.yaml", "7d"), ("@", "Sweep", "Find them."), ("S", "knowledge", "Read by")],
)
async def test_a_click_chooses_a_row_of_a_list_a_tree_or_a_table(office, opens, row, page):
    office.write("missions/sweep.yaml", MISSION)
    async with office.open() as ui:
        await ui.press(opens)
        await ui.see(row)
        assert page not in ui.text
        y, line = next((y, line) for y, line in enumerate(ui.lines) if row in line[:30])
        await ui.pilot.click(offset=(line.index(row), y))
        await ui.see(page)


async def test_a_long_list_holds_only_the_rows_near_those_in_view(office):
    for number in range(300):
        office.write(f"knowledge/page{number:03}.md", "")
    async with office.open(size=(80, 24)) as ui:
        await ui.press("w")
        await ui.see("page000.md")
        assert ui.app.screen.menu.option_count < 200
        await ui.press("G")
        await ui.see("page299.md", "▌ workspace.yaml")
        await ui.press(*"k" * 10)
        top = ui.app.screen.menu.scroll_y
        office.write("missions/sweep.yaml", MISSION)
        await ui.see("of 312")
        assert ui.app.screen.menu.scroll_y == top  # A refill keeps its place.


async def test_a_customers_subject_stays_text_in_a_list(office):
    await office.tickets({"subject": "[/b] [@click=app.quit]x \x9b2J"})
    async with office.open() as ui:
        await ui.press("T")
        await ui.see("▌= [/b] [@click=app.quit]x <U+009B>2J")
