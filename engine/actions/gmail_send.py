"""`gmail.send`: a draft, or a sent message, in whichever mailbox is connected."""

import re
from typing import TYPE_CHECKING

import msgspec

from engine.domain.attachment import ATTACHMENTS, ONLY_REVIEWERS_ATTACH, as_json, from_json
from engine.domain.call import Call, Risk
from engine.domain.mail import Mail, Receipt
from engine.errors import BadInput
from engine.mail import sizes
from engine.mail.addresses import recipients
from engine.mail.mailboxes import Mailboxes
from engine.text import Json, one_line

if TYPE_CHECKING:
    from engine.mail.live_sends import LiveSends

MAX_CHARACTERS = {"subject": 4000, "body": 1_000_000}
KEYS = ("to", "cc", "subject", "body", "draft")
RESULT_KEYS = ("to", "subject", *Receipt.__struct_encode_fields__)
_RE = re.compile(r"(?:re\s*(?:\[\d+\]\s*)?[:：]\s*)*", re.IGNORECASE)


class GmailSend:
    name = "gmail.send"
    description = "Write an email. It becomes a draft in the operator's mailbox."
    risk: Risk = "write"
    schema: Json = {
        "type": "object",
        "properties": {
            "to": {"type": "string", "description": "Addresses, separated by commas."},
            "cc": {"type": "string", "description": "Addresses, separated by commas."},
            "subject": {"type": "string"},
            "body": {"type": "string", "description": "Plain text."},
        },
        "required": ["to", "subject", "body"],
        "additionalProperties": False,
    }

    def __init__(self, mailboxes: Mailboxes) -> None:
        self._mailboxes = mailboxes

    @property
    def live_sends(self) -> "LiveSends":
        from engine.mail.live_sends import LiveSends  # Most commands need no mail library.

        return LiveSends(self._mailboxes)

    def prepare(self, arguments: Json, *, reply: bool) -> Json:
        if unknown := [key for key in arguments if key not in (*KEYS, ATTACHMENTS)]:
            raise BadInput(
                f"Unknown key {one_line(str(unknown[0]), 60)!r}. The keys are {', '.join(KEYS)};"
                " `vocion connect` chooses the mailbox."
            )
        draft = arguments.get("draft", True)
        if not isinstance(draft, bool):
            raise BadInput("`draft` must be true or false, without quotes.")
        if not (to := recipients("to", arguments.get("to") or "")):
            raise BadInput("`to` is empty, so there is nobody to write to. Give an address.")
        subject, body = _text(arguments, "subject").strip(), _text(arguments, "body")
        if "\n" in subject or "\r" in subject:
            raise BadInput("`subject` holds a line break. Put it on one line.")
        if not body.strip():
            raise BadInput("`body` is empty. Write the message.")
        if reply:
            subject = f"Re: {_RE.sub('', subject, count=1)}".rstrip()
        prepared = {"to": to, "subject": subject, "body": body, "draft": draft}
        if arguments.get("cc") and (cc := recipients("cc", arguments["cc"])):
            prepared["cc"] = cc
        if arguments.get(ATTACHMENTS):
            if not (files := from_json(arguments[ATTACHMENTS])):
                raise BadInput(f"`{ATTACHMENTS}`: {ONLY_REVIEWERS_ATTACH}")
            sizes.check(files, Mail.of(prepared).body, self._mailboxes.size_limit())
            prepared[ATTACHMENTS] = as_json(files)
        return prepared

    async def perform(self, call: Call) -> Json:
        if not Mail.of(call.input).draft:
            return _result(call, await self.live_sends.send(call))
        mailbox = await self._mailboxes.current()
        return _result(call, await mailbox.deliver(call))

    async def recover(self, call: Call) -> Json | None:
        if Mail.of(call.input).draft:
            mailbox = await self._mailboxes.current()
            receipt = await mailbox.find(call)
        else:
            receipt = await self.live_sends.find(call)
        return _result(call, receipt) if receipt else None


def _text(arguments: Json, key: str) -> str:
    value = arguments.get(key)
    if value is None:
        return ""
    if not isinstance(value, str):
        raise BadInput(f"`{key}` must be text. In YAML, put it in quotes.")
    if len(value) > (limit := MAX_CHARACTERS[key]):
        raise BadInput(f"`{key}` is longer than {limit:,} characters. Shorten it.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise BadInput(f"`{key}` holds half a character at {error.start}. Remove it.") from None
    return value


def _result(call: Call, receipt: Receipt) -> Json:
    mail = Mail.of(call.input)
    return {"to": mail.to, "subject": mail.subject, **msgspec.to_builtins(receipt)}
