"""The files that an answer carries, such as a price list. They are part of the version."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from engine.decoding import decode
from engine.domain.answer import ANSWER_KEY
from engine.domain.attachment import ATTACHMENTS, MAX_FILE_BYTES
from engine.errors import BadInput
from engine.workspace.documents import ParsedFile, frontmatter, quote
from engine.workspace.tree import Tree, within

LEAVES = "leaves the workspace's visible files. Copy it in, and give its path from the top."


@dataclass(frozen=True, slots=True)
class AnswerFiles:
    text: str  # The answer's own, without its headings.
    paths: tuple[str, ...]  # In `Workspace.files`.


def read(knowledge: Iterable[str], tickets: list[PurePath], tree: Tree) -> dict[str, AnswerFiles]:
    """By the answer's id, for those that carry any. `tickets` are the places of customers' mail."""
    found: dict[str, AnswerFiles] = {}
    for file in sorted({file for file in knowledge if file.lower().endswith(".md")}):
        data = tree.used[file]
        if ATTACHMENTS.encode() not in data[:4_000].replace(b"\0", b""):  # UTF-16 has these zeros.
            continue
        front, body = frontmatter(decode(data))
        if not (front.get(ANSWER_KEY) and (named := front.get(ATTACHMENTS))):
            continue
        paths = []
        for name in named if isinstance(named, list) else [named]:
            try:
                paths.append(_read(posixpath.dirname(file), str(name), tickets, tree))
            except BadInput as error:
                tree.problems.append(ParsedFile(file, data).error([ATTACHMENTS], str(error)))
        text = "\n".join(line for line in body.split("\n") if not line.startswith("#"))
        found.setdefault(str(front[ANSWER_KEY]), AnswerFiles(text, tuple(dict.fromkeys(paths))))
    return found


def _read(folder: str, name: str, tickets: list[PurePath], tree: Tree) -> str:
    """A name is looked for beside the answer, and then at the top of the workspace."""
    why = LEAVES
    for path in filter(None, (within(folder, name), within("", name))):
        if tree.escapes(path) or any(part.startswith(".") for part in path.split("/")):
            why = LEAVES
            break
        if any(map(tree.real(path).is_relative_to, tickets)):
            why = "lies among the tickets, which may be one customer's. Move it elsewhere."
            break
        if tree.read(path, MAX_FILE_BYTES) is not None or path in tree.refused:
            return path
        why = "is not a file. Give its path from the top of the workspace."
    raise BadInput(f"{quote(name)} {why}")
