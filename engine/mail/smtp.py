"""Handing a message to an SMTP server: to every recipient or to none."""

import smtplib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.line import Line
from engine.mail.servers import Server, words_of
from engine.mail.transport import TIMEOUT
from engine.text import Json, one_line

HELO = "[127.0.0.1]"  # The default looks up this machine's name, which is slow and tells it.


async def check(account: Json) -> None:
    line = Line()
    await line.run(lambda: _check(line, account))


async def send(account: Json, recipients: list[str], raw: bytes) -> None:
    line = Line()
    await line.run(lambda: _send(line, account, recipients, raw))


def _check(line: Line, account: Json) -> None:
    with _session(line, account):
        pass


def _send(line: Line, account: Json, recipients: list[str], raw: bytes) -> None:
    with _session(line, account) as smtp:
        if not raw.isascii() and not smtp.has_extn("smtputf8"):
            raise VocionError("The SMTP server takes only addresses in ASCII. Make a draft.")
        options = [] if raw.isascii() else ["SMTPUTF8"]
        _accepted(smtp.mail(account["address"], options), account["address"])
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


@contextmanager
def _session(line: Line, account: Json) -> Iterator[smtplib.SMTP]:
    if "smtp" not in account:
        raise VocionError("A live send needs an SMTP server: `vocion connect imap --smtp-host`.")
    server = Server(**account["smtp"])
    try:
        if server.security == "tls":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                server.host, server.port, HELO, timeout=TIMEOUT, context=server.context()
            )
        else:
            smtp = smtplib.SMTP(server.host, server.port, HELO, TIMEOUT)
        assert smtp.sock
        with closing(smtp), line.over(smtp.sock):
            if server.security == "starttls":
                smtp.starttls(context=server.context())
            smtp.ehlo_or_helo_if_needed()
            if smtp.has_extn("auth"):
                _log_in(smtp, account["user"], account["password"])
            yield smtp
            with suppress(OSError):
                smtp.quit()
    except smtplib.SMTPAuthenticationError as error:
        raise server.refused_login(account["user"], account["password"], words_of(error)) from None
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


def _accepted(answer: tuple[int, bytes], what: str) -> None:
    code, text = answer
    said = f"{code} {one_line(text.decode(errors='replace'))}"
    if 400 <= code < 500:
        raise Unavailable(f"The SMTP server put off {what}: {said}", 120)
    if not 200 <= code < 300:
        raise VocionError(f"The SMTP server refused {what}, so nothing was sent: {said}")
