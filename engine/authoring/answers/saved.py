"""Accepted answers: Markdown files in a folder of knowledge that the agent reads."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.agents import wiring
from engine.authoring import files
from engine.domain.answer import ANSWER_KEY
from engine.domain.version import FileChange
from engine.errors import BadInput, Conflict
from engine.text import HIDDEN, digest, one_line, plain_ascii
from engine.workspace.companion_files import suffixes_of
from engine.workspace.documents import frontmatter
from engine.workspace.list_editing import with_item
from engine.workspace.models import Agent
from engine.workspace.version import Workspace

FOLDER = "answers"
MAX_TITLE, MAX_TEXT = 100, 4_000  # Characters.

_HEADING = re.compile(r"\s*#{1,6}[^\S\n]+(.*)\n?")
_SOURCE = """slug: {slug}
name: Answers
description: Answers that were learned from past replies.
kind: local-files
config:
  directory: {slug}
"""


@dataclass(frozen=True, slots=True)
class Answer:
    id: str
    file: str
    title: str
    text: str

    @property
    def text_hash(self) -> str:
        return digest(self.text.split())[:16]


def answers(workspace: Workspace) -> dict[str, Answer]:
    """By id. Of two files with one id, the first counts."""
    found: dict[str, Answer] = {}
    for file in sorted({file for paths in workspace.knowledge.values() for file in paths}):
        if file.lower().endswith(".md") and (answer := parse(file, workspace.files[file])):
            found.setdefault(answer.id, answer)
    return found


def parse(file: str, data: bytes) -> Answer | None:
    if ANSWER_KEY.encode() not in data[:2_000].replace(b"\0", b""):  # UTF-16 has these zeros.
        return None
    front, body = frontmatter(files.text_of(data))
    if not front.get(ANSWER_KEY):
        return None
    heading = _HEADING.match(body)
    title = heading[1].strip() if heading else PurePosixPath(file).stem
    return Answer(
        str(front[ANSWER_KEY]), file, title, body[heading.end() if heading else 0 :].strip()
    )


def checked(title: str, text: str) -> tuple[str, str]:
    """A title and a text that make one passage, and that hide nothing from their reader."""
    title, text = HIDDEN.sub("", title), HIDDEN.sub("", text.replace("\r\n", "\n")).strip()
    if not title.strip() or len(title) > MAX_TITLE:
        raise BadInput(f"An answer's title needs from 1 to {MAX_TITLE} characters.")
    if not text or len(text) > MAX_TEXT:
        raise BadInput(f"An answer's text needs from 1 to {MAX_TEXT:,} characters.")
    return one_line(title, MAX_TITLE), re.sub(r"(?m)^#{1,6}[ \t]+", "", text)


def agent_of(workspace: Workspace) -> Agent:
    """The agent that gets the tickets."""
    inboxes = (each.inbox for each in workspace.sources.values() if each.enabled and each.inbox)
    return wiring.working_agent(workspace, next(inboxes, None))


def folder(root: Path, workspace: Workspace) -> tuple[str, list[FileChange]]:
    """Where answers go, and the changes that make the agent read there if it does not yet."""
    agent = agent_of(workspace)
    for slug in sorted(workspace.knowledge, key=lambda slug: (slug != "knowledge", slug)):
        config = workspace.sources[slug].config
        suffixes = suffixes_of([str(each) for each in config.get("extensions") or ["md"]])
        if wiring.reaches(agent, slug) and ".md" in suffixes:
            place = PurePosixPath(config["directory"])
            return str(place if place.name.startswith(FOLDER) else place / FOLDER), []
    slug = files.free_source_slug(root, workspace, FOLDER)
    changes = [FileChange(f"sources/{slug}.yaml", None, _SOURCE.format(slug=slug).encode())]
    return slug, changes + ([] if wiring.reaches(agent, slug) else [_wired(workspace, agent, slug)])


def new_file(
    root: Path, folder: str, id: str, title: str, text: str, taken: Collection[str]
) -> FileChange:
    """`taken` holds the files that are about to be written."""
    slug = "-".join(re.findall(r"[a-z0-9]+", plain_ascii(title)))[:50].strip("-") or id
    present = {f"{folder}/{each.name.lower()}" for each in (root / folder).glob("*")}
    file = files.free_name(f"{folder}/{slug}", {*present, *taken}, ".md")
    return FileChange(
        file, None, f"---\n{ANSWER_KEY}: {id}\n---\n\n## {title}\n\n{text}\n".encode()
    )


def rewritten(workspace: Workspace, answer: Answer, title: str, text: str) -> FileChange:
    """The file keeps its frontmatter and its line ends."""
    before = workspace.files[answer.file]
    old = files.text_of(before)
    head, _, tail = old.replace("\r\n", "\n").rpartition(answer.text)
    head = re.sub(rf"(?m)^(#+[ \t]+){re.escape(answer.title)}", lambda m: m[1] + title, head)
    new = head + text + tail
    return FileChange(
        answer.file, before, (new.replace("\n", "\r\n") if "\r\n" in old else new).encode()
    )


def _wired(workspace: Workspace, agent: Agent, slug: str) -> FileChange:
    before = workspace.files.get(agent.file)
    if before is None or (after := with_item(before, "connectorSources", slug)) is None:
        raise Conflict(f"Add a folder of knowledge to `connectorSources` in {agent.file} first.")
    return FileChange(agent.file, before, after)
