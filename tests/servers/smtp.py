"""An SMTP server, aiosmtpd, that keeps what it takes and can be told to misbehave."""

import ssl
from contextlib import ExitStack

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.servers.dovecot import PASSWORD
from tests.servers.process import free_port

QUIET = pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")


class Postbox:
    def __init__(self):
        self.taken, self.passwords, self.answers = [], [], []
        self.on_drop = lambda: None

    def log_in(self, server, session, envelope, mechanism, login):
        self.passwords.append(login.password.decode())
        return AuthResult(success=self.passwords[-1] == PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("gone") else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = self.answers.pop() if self.answers else "250 OK"
        if not answer.startswith("4"):
            self.taken.append(envelope)
        if answer == "drop":
            self.on_drop()
            server.transport.abort()
        return answer


@pytest.fixture
def smtp():
    """Starts a server with the given security, and returns its postbox and its settings."""

    def start(security="tls"):
        authority, postbox, port = trustme.CA(), Postbox(), free_port()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        tls = {"tls": {"ssl_context": context}, "starttls": {"tls_context": context}, "none": {}}
        login = {"authenticator": postbox.log_in, "auth_require_tls": security == "starttls"}
        server = Controller(postbox, "127.0.0.1", port, **login, **tls[security])
        server.start()
        stack.callback(server.stop)
        ca = authority.cert_pem.bytes().decode()
        return postbox, {"host": "127.0.0.1", "port": port, "security": security, "ca": ca}

    with ExitStack() as stack:
        yield start
