"""How large a mail may be. A server can state a lower limit than ours."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from engine.config import Config
from engine.domain.attachment import Attachment, size_in_words
from engine.errors import BadInput, VocionError
from engine.mail.accounts import Account, ImapAccount

if TYPE_CHECKING:
    from engine.mail.imap import Imap

# What Gmail's SMTP server states, which is 25 MiB of files. Its API and Microsoft 365 take 35 MiB.
MAX_MAIL_BYTES = 35_882_577
MAX_ATTACHMENTS = 100
HEADER_BYTES, PART_BYTES = 4_000, 300  # Room for the mail's headers, and for those of each file.
RECORD = "mail-sizes"
ASK_SECONDS, ASK_AGAIN_SECONDS = 5, 86_400


def limit(config: Config, account: Account | None) -> int:
    if isinstance(account, ImapAccount) and (known := _stated(config).get(_server(account))):
        return known[0]
    return MAX_MAIL_BYTES


def check_count(files: int) -> None:
    if files > MAX_ATTACHMENTS:
        raise BadInput(f"A mail can carry {MAX_ATTACHMENTS} files at most. Zip them.")


def check(attachments: Sequence[Attachment], text: str, limit: int) -> None:
    """Base64 turns 57 bytes into a line of 78. The text goes out twice, and each is encoded."""
    check_count(len(attachments))
    files = sum(-(-each.size // 57) * 78 + PART_BYTES + 6 * len(each.name) for each in attachments)
    if (size := files + HEADER_BYTES + 6 * len(text.encode())) > limit:
        largest = max(attachments, key=lambda each: each.size)
        raise BadInput(
            f"With {largest} the mail would be {size_in_words(size)} once encoded, and the mailbox"
            f" takes {size_in_words(limit)}. Send a smaller file, or a link."
        )


async def ask(config: Config, mailbox: "Imap") -> None:
    """Note the limits that its servers state, at most once a day. It is no fault if they do not."""
    from engine.mail import smtp

    account, session, limits = mailbox.account, mailbox.session, [MAX_MAIL_BYTES]
    if 0 <= time.time() - _stated(config).get(_server(account), (0, 0))[1] < ASK_AGAIN_SECONDS:
        return
    with suppress(VocionError, TimeoutError):
        async with asyncio.timeout(ASK_SECONDS):
            limits.append(await session.run(type(session).size_limit))
            limits.append(await smtp.size_limit(mailbox.login))
    if limits[1:]:
        found = min(filter(None, limits)), time.time()
        config.write(RECORD, _stated(config) | {_server(account): found})


def _stated(config: Config) -> dict[str, tuple[int, float]]:
    """Each account's limit, and when its servers last answered."""
    return config.read_as(dict[str, tuple[int, float]], RECORD) or {}


def _server(account: ImapAccount) -> str:
    return f"{account.user} {account.imap.host}:{account.imap.port}"
