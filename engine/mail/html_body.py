"""A mail's text as HTML that reads the same. Without it, Gmail's web client hard-wraps a draft."""

import re
from html import escape

_LINK = re.compile(r"""(https?://[!#-;=?-~]*[A-Za-z0-9/=#_-])""")
_KEPT_SPACE = re.compile(r"^ | (?= )", re.M)
_QUOTE_STYLE = "margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex"


def of(body: str, quote: str) -> str:
    """`quote` is a line that names its author, and then lines that begin with `>`."""
    pieces = enumerate(_LINK.split(_spaced(body.rstrip() if quote else body)))
    text = "".join(_link(piece) if index % 2 else _escaped(piece) for index, piece in pieces)
    html = f'<div dir="auto">{text}</div>'
    if not quote:
        return html
    author, *lines = quote.split("\n")
    said = _escaped(_spaced("\n".join(line[2:] for line in lines)))
    # Mail programs fold a quotation by the class or by the type.
    return (
        f'{html}<br>\n<div class="gmail_quote"><div>{_escaped(author)}</div>\n'
        f'<blockquote type="cite" dir="auto" style="{_QUOTE_STYLE}">{said}</blockquote></div>'
    )


def _spaced(text: str) -> str:
    """HTML would drop an indentation, and shrink a run of spaces to one."""
    return _KEPT_SPACE.sub("\xa0", text.replace("\r\n", "\n").expandtabs(4))


def _escaped(text: str) -> str:
    return escape(text).replace("\n", "<br>\n")


def _link(address: str) -> str:
    if address.count("(") > address.count(")"):  # Its end is unclear, so the reader's program says.
        return escape(address)
    return f'<a href="{escape(address)}">{escape(address)}</a>'
