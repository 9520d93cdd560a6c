"""An IMAP or SMTP server's address, and the TLS that guards the password on its way there."""

import re
import ssl
from dataclasses import dataclass
from typing import Literal

from engine.errors import BadInput, Unavailable
from engine.mail.transport import is_loopback
from engine.text import one_line

RECONNECT = "Run `vocion connect imap`."
USE_OUTLOOK = "Microsoft takes no passwords. Run `vocion connect outlook` to sign in."
GMAIL_HOST = "imap.gmail.com"

Security = Literal["tls", "starttls", "none"]

# Servers agree on no single way to say why they refuse. These are the response codes of RFC 5530
# and RFC 4954, and the phrases of servers that send none.
_TEMPORARY = re.compile(
    r"^4\d\d |\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]"
    r"|too many|maximum number|limits? exceeded|exceeded .*limit|temporar|try (again )?later",
    re.IGNORECASE,
)
_WRONG_CREDENTIAL = re.compile(
    r"^535 (?!.*disabled)|\[(AUTHENTICATIONFAILED|EXPIRED)\]"
    r"|password|credentials|(login|authenticate|authentication) failed",
    re.IGNORECASE,
)
_NO_PASSWORDS = re.compile("basic ?auth.*(disabled|blocked)", re.IGNORECASE)  # Microsoft's words.
_PASSES = "This is temporary, so try again later."


class LoginRefused(Unavailable):
    """The server does not accept this user with this password or token."""


@dataclass(frozen=True, slots=True)
class Server:
    host: str
    port: int
    security: Security
    ca: str = ""  # PEM certificates to trust in place of the system's.

    def __post_init__(self) -> None:
        if self.security == "none" and not is_loopback(self.host):
            raise BadInput(
                f"Without TLS the password would travel to {one_line(self.host)} in the clear."
                " Use tls or starttls: `none` is for a server on this machine."
            )

    @classmethod
    def of(cls, protocol: str, host: str, port: int | None, security: Security | None) -> "Server":
        """Port and security follow from each other. The host may end in `:port`."""
        host = host.strip().lower()
        if not (found := re.fullmatch(r"([\w.-]+)(?::(\d{1,5}))?|[\da-f:]+", host)):
            raise BadInput(
                f"{one_line(host)!r} is no server's name, such as {protocol}.example.com."
            )
        port = port or int(found[2] or 0)
        if port > 65_535:
            raise BadInput(f"{port} is not a port. The highest is 65535.")
        security = security or ("starttls" if port in (25, 143, 587) else "tls")
        with_tls, without = (993, 143) if protocol == "imap" else (465, 587)
        return cls(found[1] or host, port or (with_tls if security == "tls" else without), security)

    def context(self) -> ssl.SSLContext:
        return ssl.create_default_context(cadata=self.ca or None)

    def unreachable(self, error: Exception) -> Unavailable:
        where = f"{self.host}:{self.port}"
        if isinstance(error, ssl.SSLCertVerificationError):
            return Unavailable(
                f"The certificate of {where} is not trusted ({error.verify_message}), so no"
                " password was sent. Check the host's name, or give a private authority's"
                " certificate to `vocion connect imap --ca-file`."
            )
        words = words_of(error)
        from_server = not getattr(error, "errno", None)
        if from_server and _TEMPORARY.search(words):
            return Unavailable(f"{where} turned the connection away: {_sentence(words)} {_PASSES}")
        return Unavailable(
            f"Cannot talk to {where}: {_sentence(words)} Check the network, and that this"
            f" port uses {self.security}."
        )

    def refused_login(self, user: str, secret: str, words: str, *, oauth: bool) -> Unavailable:
        """The server's own words, with the advice that fits them."""
        # A server that cannot parse a command may quote it.
        said = _sentence(re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", words))
        if _TEMPORARY.search(words):
            return Unavailable(f"{self.host} put off the login of {user}: {said} {_PASSES}", 60)
        refused = f"{self.host} refused the login of {user}: {said}"
        if oauth:
            refused += (
                " An administrator must allow IMAP, and SMTP AUTH for live sends. A shared mailbox"
                " needs Full Access. To sign in as someone else, run `vocion connect outlook`."
            )
        elif _NO_PASSWORDS.search(words):
            refused += f" {USE_OUTLOOK}"
        elif _WRONG_CREDENTIAL.search(words):
            refused += f" Gmail, iCloud, Yahoo and Fastmail need an app password. {RECONNECT}"
        return LoginRefused(refused, 300)


def words_of(error: BaseException) -> str:
    """What the server said, which imaplib and smtplib often leave as bytes."""
    return " ".join(
        part.decode(errors="replace") if isinstance(part, bytes) else str(part)
        for part in (error.args if any(isinstance(a, bytes) for a in error.args) else [error])
    )


def _sentence(words: str) -> str:
    return one_line(words, 300).rstrip(".") + "."


# IMAP host → the SMTP server, and the domains of its addresses.
_PROVIDERS = {
    GMAIL_HOST: (Server("smtp.gmail.com", 465, "tls"), ("gmail.com", "googlemail.com")),
    "imap.mail.me.com": (Server("smtp.mail.me.com", 587, "starttls"), ("icloud.com", "me.com")),
    "imap.mail.yahoo.com": (Server("smtp.mail.yahoo.com", 465, "tls"), ("yahoo.com",)),
    "imap.fastmail.com": (Server("smtp.fastmail.com", 465, "tls"), ("fastmail.com",)),
}


def provider(name: str) -> tuple[Server, Server] | None:
    """The IMAP and SMTP servers of a well-known domain or IMAP host. Nothing is guessed."""
    for host, (smtp, domains) in _PROVIDERS.items():
        if name.strip().lower() in (host, *domains):
            return Server(host, 993, "tls"), smtp
    return None
