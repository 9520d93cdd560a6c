"""The workspace screen's list of files, and its page for one of them."""

from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import PurePosixPath

from rich.text import Text

from engine.domain.problem import Problem
from engine.workspace.version import Workspace
from vocion_tui.console.screens.browser import Row
from vocion_tui.console.screens.problems import SIGNS
from vocion_tui.console.text import hang, line, paragraphs

GROUPS = (
    *("agents", "skills", "playbooks", "learnings", "knowledge", "workflows", "sources"),
    *("policy", "evals", "tools", "teams", "objects", "missions", "automations", "settings"),
)
NAMED_BY_FOLDER = ("SKILL.md", "workflow.yaml", "type.yaml")


def rows(workspace: Workspace, problems: list[Problem], unsaved: Collection[str]) -> list[Row]:
    """The live files, and those that an error keeps out of the live version."""
    knowledge = {path for paths in workspace.knowledge.values() for path in paths}
    core = {each.file for each in workspace.core}
    worst = {each.file: each.severity for each in sorted(problems, key=_mildest_first)}

    def group(path: str) -> str:
        top = path.partition("/")[0]
        if path in core:
            return "base pack"
        if top.startswith(("policy.", "kortix.", "trust.")):
            return "policy"
        return "knowledge" if path in knowledge else top if "/" in path else "settings"

    def order(path: str) -> tuple[int, str, str]:
        name = group(path)
        return GROUPS.index(name) if name in GROUPS else len(GROUPS), name, path

    found = []
    for name, paths in groupby(sorted({*workspace.files, *worst, *unsaved}, key=order), group):
        found.append(Row("", line((name.capitalize(), "muted"))))
        for path in paths:
            marks = line(("✎ " * (path in unsaved), "info"), SIGNS.get(worst.get(path, ""), ""))
            marks.rstrip()
            found.append(Row(path, line(" ", _short(path)), [marks]))
    return found


def page(text: str, problems: list[Problem], width: int) -> Iterator[Text]:
    if problems:
        yield from (*explained(problems, width), line(("─" * width, "line")))
    faulty = {each.line: SIGNS[each.severity][1] for each in sorted(problems, key=_mildest_first)}
    lines = text.splitlines()
    for number, source in enumerate(lines, 1):
        margin = (f"{number:>{len(str(len(lines)))}} ", faulty.get(number, "muted"))
        for row in paragraphs(source or " ", faulty.get(number, "")):
            row.highlight_regex(r"\{\{.*?\}\}", "accent")
            yield from hang(margin, row, width)


def explained(problems: list[Problem], width: int) -> Iterator[Text]:
    for each in sorted(problems, key=_mildest_first, reverse=True):
        sign = SIGNS[each.severity]
        yield from hang(sign, line((f"Line {each.line}: {each.message}", sign[1])), width)


def _mildest_first(problem: Problem) -> tuple[bool, int]:
    return problem.severity == "error", -problem.line


def _short(file: str) -> str:
    path = PurePosixPath(file.partition("/")[2] or file)
    return str(path.parent if path.name in NAMED_BY_FOLDER and path.parent.name else path)
