"""The one message builder."""

import re
from binascii import b2a_qp
from email.charset import Charset
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import formatdate, quote
from itertools import repeat

from engine.domain.call import Call
from engine.domain.mail import Mail
from engine.mail import attachments, html_body
from engine.mail.fields import MESSAGE_ID
from engine.mail.keys import KEY_HEADER

MAX_REFERENCES = 20
_PLAIN = re.compile(r"(?!.*=\?)[ -~]{0,900}")
# At the usual line length, the package would encode a long message id and so break threading.
_POLICY = SMTPUTF8.clone(max_line_length=998, refold_source="none")


def build(call: Call, address: str, name: str = "", *, unsent: bool = False) -> bytes:
    """A prepared call as an RFC 5322 message. With no address, the mailbox fills in From."""
    mail, thread, message = Mail.of(call.input), call.thread, EmailMessage(_POLICY)
    address = mail.sender or address
    ids = filter(MESSAGE_ID.fullmatch, (*thread.references, thread.message_id))
    chain = list(dict.fromkeys(ids))
    del chain[1 : 1 - MAX_REFERENCES]  # Threading needs the first and the latest.
    # These hold other people's text, so they are set raw. The package would decode any `=?…?=`
    # in them, and send something other than what was shown.
    verbatim = {
        "From": author(address, name),
        "Subject": _text(mail.subject),
        "In-Reply-To": thread.message_id if thread.message_id in chain else "",
        "References": "\n ".join(chain),
    }
    parsed = {
        "To": mail.to,
        "Cc": mail.cc,
        "Date": formatdate(localtime=True),
        "Message-ID": message_id(call.key, address),
        KEY_HEADER: call.key,
        "X-Unsent": "1" if unsent else "",  # Mail programs then open the file for editing.
    }
    for headers, add in ((verbatim, message.set_raw), (parsed, message.add_header)):
        for header in filter(headers.get, headers):
            add(header, headers[header])
    message["MIME-Version"] = "1.0"
    message.make_alternative()
    message.attach(_part("plain", mail.text))
    message.attach(_part("html", html_body.of(mail.body, mail.quote)))
    attachments.add(message, call.files)
    return message.as_bytes()


def author(address: str, name: str) -> str:
    return f"{_phrase(name)} <{address}>" if name and address else address


def message_id(key: str, address: str) -> str:
    return f"<{key}@{address.rpartition('@')[2] or 'vocion.invalid'}>"


def _part(subtype: str, text: str) -> EmailMessage:
    part = EmailMessage(_POLICY)
    part.set_content("", subtype, cte="quoted-printable")
    part.set_payload(_body(text))
    del part["MIME-Version"]
    return part


def _text(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return "\n ".join(filter(None, Charset("utf-8").header_encode_lines(text, repeat(66))))


def _phrase(name: str) -> str:
    name = " ".join(name.split())
    return f'"{quote(name)}"' if _PLAIN.fullmatch(name) else _text(name)


def _body(text: str) -> str:
    """Exactly this text. `set_content` would add a final line end, and turn a lone CR into one."""
    *lines, last = (line.encode() for line in text.split("\n"))
    # A soft line end closes the last line, so no transport adds one. The NUL keeps room for it.
    ending = b2a_qp(last + b"\0", istext=False).removesuffix(b"=00") + b"=\n" if last else b""
    return b"\n".join([*(b2a_qp(line, istext=False) for line in lines), ending]).decode()
