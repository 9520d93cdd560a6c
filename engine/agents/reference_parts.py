"""The parts of its skills' reference files that a request to a language model needs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.domain.knowledge import REFERENCE, Passage
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace
from engine.knowledge.ranking import merge
from engine.knowledge.search import Knowledge
from engine.models.request import Request
from engine.workspace import reference_files
from engine.workspace.models import Skill
from engine.workspace.version import Workspace

MAX_PARTS = 6
NEAR_BEST = 0.6  # A part that scores less than this share of the best one is not needed.

_ASKED = ("summary", "message")  # The inputs that say what is wanted.


class Parts(NamedTuple):
    whole: list[Passage]  # The short files.
    found: list[Passage]  # In the long ones.

    @property
    def all(self) -> list[Passage]:
        return self.whole + self.found


async def choose(
    knowledge: Knowledge,
    workspace: Workspace,
    request: Request,
    ticket: Ticket | None,
    trace: Trace,
) -> Parts:
    """From the files of the request's skill and playbooks. The trace shows what was chosen."""
    playbooks = reference_files.playbooks_in(workspace, request.guidance)
    skills = [each for each in (request.skill, *playbooks) if each and each.resource_texts]
    if not skills:
        return Parts([], [])
    with trace.span("search", "references") as span:
        whole = [
            Passage(REFERENCE + skill.file, path, PurePosixPath(path).name, text)
            for skill in skills
            for path, text in reference_files.whole(skill).items()
        ]
        found = []
        if long := [skill for skill in skills if reference_files.searched(skill)]:
            asked = [request.inputs.get(name, "") for name in _ASKED]
            asked += [ticket.subject, ticket.body] if ticket else []
            span.prompt = "\n\n".join(filter(None, dict.fromkeys(asked)))
            found = await _search(knowledge, workspace, long, span.prompt)
        span.detail = {"passages": found + whole}
    return Parts(whole, found)


async def _search(
    knowledge: Knowledge, workspace: Workspace, skills: Sequence[Skill], query: str
) -> list[Passage]:
    by_source = {REFERENCE + skill.file: skill for skill in skills}
    rankings = await knowledge.search_references(workspace, list(by_source), query, MAX_PARTS)
    found = [hit.passage for hit in merge(rankings, MAX_PARTS)]
    needed = (each for each in found if each.score >= NEAR_BEST * found[0].score)
    return [_in_context(each, by_source[each.source]) for each in needed]


def _in_context(part: Passage, skill: Skill) -> Passage:
    """Name the part's file, and give a table's rows their header."""
    header, text = skill.resource_texts[part.document].lstrip().partition("\n")[0], part.text
    if part.document.lower().endswith(".csv") and not text.startswith(header.strip()):
        text = f"{header}\n{text}"
    title = ": ".join(dict.fromkeys([part.document, part.title]))
    return replace(part, title=f"From {title}", text=text)
