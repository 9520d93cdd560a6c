"""What a language model reads of a SKILL.md."""

import re

from engine.models.builtin import template

_FOR_BUILTIN = re.compile(r"^#{1,6} +only for `?builtin`?[ \t]*$", re.I | re.M)


def instructions(body: str) -> str:
    """All but the part from the heading "Only for builtin" to the end of the template below it."""
    if heading := _FOR_BUILTIN.search(body):
        above, below = body[: heading.start()], body[heading.end() :]
        if blocks := template.blocks(below):
            return above + _around(below, blocks[0])[1]
    return body


def opening(body: str) -> str:
    """The instructions that stand above any template, and above "Only for builtin"."""
    text = _FOR_BUILTIN.split(body)[0]
    blocks = template.blocks(text)
    return _around(text, blocks[0])[0] if blocks else text


def prose(body: str) -> str:
    """The instructions without any template, for changing a text that has its form already."""
    text = instructions(body)
    for block in template.blocks(text):
        text = "".join(_around(text, block))
    return text.strip()


def _around(text: str, block: str) -> tuple[str, str]:
    """What stands before a template's opening fence, and after its closing one."""
    fenced = re.search(rf"^[`~]++ *template *\n{re.escape(block)}[`~]+ *$", text, re.I | re.M)
    return (text[: fenced.start()], text[fenced.end() :]) if fenced else (text, "")
