"""The one message builder. It writes headers itself, because `EmailMessage` is slow at it."""

import re
from binascii import b2a_qp
from itertools import repeat

from engine.mail.keys import KEY_HEADER
from engine.records import Call

MAX_REFERENCES = 20
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_PLAIN = re.compile(r"(?!.*=\?)[ -~]{0,900}")


def build(call: Call, address: str, name: str = "", *, unsent: bool = False) -> bytes:
    """A prepared call as an RFC 5322 message. With no address, the mailbox fills in From."""
    from email.utils import formatdate

    mail, thread = call.input, call.thread
    chain = list(filter(_MESSAGE_ID.fullmatch, (*thread.references, thread.message_id)))
    chain = list(dict.fromkeys(chain))
    del chain[1 : 1 - MAX_REFERENCES]  # Threading needs the first and the latest.
    headers = {
        "From": f"{_phrase(name)} <{address}>" if name and address else address,
        "To": mail["to"].replace(", ", ",\r\n "),
        "Cc": mail.get("cc", "").replace(", ", ",\r\n "),
        "Subject": _text(mail["subject"]),
        "Date": formatdate(localtime=True),
        "Message-ID": f"<{call.key}@{address.rpartition('@')[2] or 'vocion.invalid'}>",
        "In-Reply-To": thread.message_id if thread.message_id in chain else "",
        "References": "\r\n ".join(chain),
        KEY_HEADER: call.key,
        "X-Unsent": "1" if unsent else "",  # Mail programs then open the file for editing.
        "MIME-Version": "1.0",
        "Content-Type": 'text/plain; charset="utf-8"',
        "Content-Transfer-Encoding": "quoted-printable",
    }
    head = "".join(f"{key}: {value}\r\n" for key, value in headers.items() if value)
    return f"{head}\r\n".encode() + _body(mail["body"])


def _text(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    from email.charset import Charset

    return "\r\n ".join(filter(None, Charset("utf-8").header_encode_lines(text, repeat(66))))


def _phrase(name: str) -> str:
    name = " ".join(name.split())
    if _PLAIN.fullmatch(name):
        return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return _text(name)


def _body(text: str) -> bytes:
    """Text with no final line end gets a soft one, so that no transport needs to add one."""
    *lines, last = text.encode().split(b"\n")
    encoded = [b2a_qp(line, istext=False) for line in lines]
    ending = b2a_qp(last + b"\0", istext=False)[:-3] + b"=\n" if last else b""  # NUL: room for `=`.
    return b"\n".join([*encoded, ending]).replace(b"\n", b"\r\n")
