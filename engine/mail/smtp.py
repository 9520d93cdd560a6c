"""Handing a message to an SMTP server: to every recipient or to none."""

import smtplib
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing, suppress

from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.accounts import ImapAccount
from engine.mail.exchange import Exchange
from engine.mail.login import Login
from engine.mail.servers import words_of
from engine.mail.transport import TIMEOUT
from engine.text import one_line

HELO = "[127.0.0.1]"  # The default looks up this machine's name, which is slow and tells it.


async def check(login: Login) -> None:
    await _run(login, lambda smtp: None)


async def size_limit(login: Login) -> int:
    """The largest mail that the server takes, or 0 if it does not say (RFC 1870)."""
    stated: dict[str, str] = {}
    await _run(login, lambda smtp: stated.update(smtp.esmtp_features))
    return int(size) if (size := stated.get("size", "")).isdecimal() else 0


async def send(login: Login, sender: str, recipients: list[str], raw: bytes) -> None:
    await _run(login, lambda smtp: _send(smtp, sender, recipients, raw))


async def _run(login: Login, work: Callable[[smtplib.SMTP], None]) -> None:
    exchange, account = Exchange(), login.account
    await login.run(
        lambda secret: exchange.run(lambda: _logged_in(exchange, account, secret, work))
    )


def _send(smtp: smtplib.SMTP, sender: str, recipients: list[str], raw: bytes) -> None:
    needs_utf8 = not (raw.partition(b"\r\n\r\n")[0].isascii() and "".join(recipients).isascii())
    if needs_utf8 and not smtp.has_extn("smtputf8"):
        raise VocionError("The SMTP server takes only addresses in ASCII. Make a draft.")
    # Another mail program may have saved a draft's text in eight bits.
    options = [] if raw.isascii() or not smtp.has_extn("8bitmime") else ["BODY=8BITMIME"]
    _accepted(smtp.mail(sender, [*options, "SMTPUTF8"] if needs_utf8 else options), sender)
    for recipient in recipients:
        _accepted(smtp.rcpt(recipient), recipient)
    try:
        answer = smtp.data(raw)
    except smtplib.SMTPDataError as error:
        answer = error.smtp_code, str(error.smtp_error).encode()
    except OSError as error:
        raise Uncertain("The SMTP server's answer was lost.") from error
    if not 200 <= answer[0] < 600:
        raise Uncertain("The SMTP server's answer could not be read.")
    _accepted(answer, "the message")


def _logged_in(
    exchange: Exchange, account: ImapAccount, secret: str, work: Callable[[smtplib.SMTP], None]
) -> None:
    if not (server := account.smtp):
        command = "outlook" if account.oauth else "imap --smtp-host"
        raise VocionError(f"A live send needs an SMTP server: `vocion connect {command}`.")
    try:
        if server.security == "tls":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                server.host, server.port, HELO, timeout=TIMEOUT, context=server.context()
            )
        else:
            smtp = smtplib.SMTP(server.host, server.port, HELO, TIMEOUT)
        assert smtp.sock
        with closing(smtp), exchange.over(smtp.sock):
            if server.security == "starttls":
                smtp.starttls(context=server.context())
            smtp.ehlo_or_helo_if_needed()
            if smtp.has_extn("auth"):
                (_log_in_with_token if account.oauth else _log_in)(smtp, account.user, secret)
            work(smtp)
            with suppress(OSError):
                smtp.quit()
    except smtplib.SMTPAuthenticationError as error:
        words = words_of(error)
        raise server.refused_login(account.user, secret, words, oauth=bool(account.oauth)) from None
    except (OSError, UnicodeError) as error:
        raise server.unreachable(error) from error


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    # `login` takes only ASCII. It also follows a refusal with another mechanism, and so loses the
    # words of a server that refuses and hangs up.
    if (user + password).isascii() and "PLAIN" not in smtp.esmtp_features["auth"].upper().split():
        smtp.login(user, password)
        return
    plain = b64encode(f"\0{user}\0{password}".encode()).decode()
    code, text = smtp.docmd("AUTH", f"PLAIN {plain}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, text)


def _log_in_with_token(smtp: smtplib.SMTP, user: str, token: str) -> None:
    # A token is too long for the command's own line, so it answers the server's empty challenge.
    code, text = smtp.docmd("AUTH", "XOAUTH2")
    if code == 334:
        code, text = smtp.docmd(
            b64encode(f"user={user}\1auth=Bearer {token}\1\1".encode()).decode()
        )
    if code == 334:  # This challenge explains a refusal, and wants an empty answer.
        code, text = smtp.docmd("")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, text)


def _accepted(answer: tuple[int, bytes], what: str) -> None:
    code, text = answer
    said = f"{code} {one_line(text.decode(errors='replace'))}"
    if 400 <= code < 500:
        raise Unavailable(f"The SMTP server put off {what}: {said}", 120)
    if not 200 <= code < 300:
        raise VocionError(f"The SMTP server refused {what}, so nothing was sent: {said}")
