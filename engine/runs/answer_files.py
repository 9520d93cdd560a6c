"""When a reply carries an answer's files: when it says what that answer says."""

import posixpath
from collections.abc import Iterable, Sequence

from engine.domain.attachment import File, free_name, safe_name
from engine.domain.knowledge import Passage
from engine.language.words import telling
from engine.workspace.answer_files import AnswerFiles
from engine.workspace.version import Workspace

USED_SHARE = 0.5  # Of an answer's telling words, which a reply in other words still has.


def of_draft(workspace: Workspace, passages: Sequence[Passage], body: str) -> list[File]:
    """A translation shares no words, so a draft that says "attached" gets the best passage's."""
    from engine.flags import relevance  # Its patterns are slow to compile.

    found = (workspace.answer_files.get(each.answer) for each in passages)
    given = [(answer, p.text) for answer, p in zip(found, passages, strict=True) if answer]
    used = [answer for answer, text in given if is_used(text, body)]
    if given and not used and any(relevance.attachments(body)):
        used = [answer for answer, text in given[:1] if text == passages[0].text]
    return files(workspace, used)


def is_used(text: str, body: str) -> bool:
    words = set(telling(text))
    return len(words.intersection(telling(body))) >= USED_SHARE * len(words) > 0


def quoted_in(workspace: Workspace, body: str) -> list[AnswerFiles]:
    """The answers whose first words stand in a text, as they do once a reviewer inserts one."""
    flat, every = " ".join(body.split()), workspace.answer_files.values()
    return [
        each for each in every if (start := " ".join(each.text.split())[:200]) and start in flat
    ]


def files(workspace: Workspace, answers: Iterable[AnswerFiles]) -> list[File]:
    from engine.mail.attachments import type_of  # Most commands need no mail library.

    found: dict[str, File] = {}
    for path in dict.fromkeys(path for answer in answers for path in answer.paths):
        name = free_name(safe_name(posixpath.basename(path)), found)
        found[name] = File(name, type_of(name), workspace.files[path])
    return list(found.values())
