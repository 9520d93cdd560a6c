"""What a language model reads of a SKILL.md."""

import re

from engine.models.builtin import template

_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")
_FENCE = re.compile(r"`{3,}|~{3,}")
_FOR_BUILTIN = re.compile(r"(?:only )?for `?builtin`?(?: only)?\s*", re.I)


def instructions(body: str) -> str:
    """All but the section under the heading "Only for builtin"."""
    kept, fence, hidden_depth = [], "", 0
    for line in body.splitlines(keepends=True):
        if marks := _FENCE.match(line):
            fence = "" if fence and marks[0].startswith(fence) else fence or marks[0]
        heading = None if fence else _HEADING.match(line)
        if heading and not 0 < hidden_depth < len(heading[1]):
            hidden_depth = len(heading[1]) if _FOR_BUILTIN.fullmatch(heading[2]) else 0
        if not hidden_depth:
            kept.append(line)
    return "".join(kept)


def prose(body: str) -> str:
    """The instructions without any template, for changing a text that has its form already."""
    text = instructions(body)
    for block in template.blocks(text):
        text = re.sub(rf"(?im)^[`~]+ *template *\n{re.escape(block)}[`~]+ *$", "", text)
    return text.strip()
