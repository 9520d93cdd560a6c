"""The errors and warnings in the workspace's files."""

from collections.abc import Iterator

from rich.text import Text

from vocion_tui.console.app import Console
from vocion_tui.console.text import hang, line

SIGNS = {"error": ("✗ ", "bad"), "warning": ("! ", "warn")}


async def open_problems(app: Console) -> None:
    def page(width: int) -> Iterator[Text]:
        for problem in found:
            yield line(SIGNS[problem.severity], (f"{problem.file}:{problem.line}", "strong"))
            yield from (*hang("  ", line(problem.message), width), Text())

    if found := sorted(app.engine.problems, key=lambda each: each.severity):
        await app.view("Problems", [("Problems", page)])
    else:
        app.say("The files have no errors or warnings.", "good")
