"""Dovecot, installed by .ci/servers/dovecot.sh. Any name logs in with PASSWORD, to its own mail."""

import grp
import os
import pwd
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme

from tests.servers.process import free_port, serving

PASSWORD = "sésame ouvre-toi"
DRAFTS, SENT = "[Gmail]/Entwürfe", "[Gmail]/Gesendet"
CONFIG = """\
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{home}/server.pem
ssl_key = <{home}/server.pem
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{home}/mail/%u
mail_fsync = never
auth_mechanisms = {mechanism}
passdb {{
  {passdb}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={home}/mail/%u
}}
namespace inbox {{
  inbox = yes
  separator = /
  mailbox "{drafts}" {{
    {drafts_flag}
    auto = create
  }}
  mailbox "{sent}" {{
    {sent_flag}
    auto = create
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


# Whoever this user's token is valid for may open any mailbox, as a member opens a shared one.
TOKENS = """\
introspection_mode = auth
introspection_url = {url}
force_introspection = yes
username_attribute = email
username_format = anyone
active_attribute = email
active_value = {user}
"""


@pytest.fixture(scope="module")
def dovecot():
    with started() as server:
        yield server


@contextmanager
def started(*, tokens="", flagged=True, certificate=None):
    """`port` is plain and offers STARTTLS; `tls_port` is TLS; `ca` is the authority's file.

    With `tokens`, which is TOKENS filled in, it takes only XOAUTH2. Unless `flagged`, it does not
    say which folders are Drafts and Sent. A `certificate` is a key and its chain, in PEM.
    """
    assert Path("/usr/sbin/dovecot").exists(), "Run .ci/servers/dovecot.sh"
    user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users.
        home, authority = Path(folder), trustme.CA()
        authority.cert_pem.write_to_path(home / "ca.pem")
        issued = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.bytes()
        (home / "server.pem").write_bytes(certificate or issued)
        (home / "tokens").write_text(tokens)
        (home / "passwd").write_text(f"anyone:{{PLAIN}}{PASSWORD}\n", "utf-8")
        ports = {"port": free_port(), "tls_port": free_port()}
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        config = CONFIG.format(
            home=home,
            mechanism="xoauth2" if tokens else "plain",
            passdb=f"driver = oauth2\n  args = {home}/tokens"
            if tokens
            else f"driver = passwd-file\n  args = username_format=anyone {home}/passwd",
            drafts=DRAFTS,
            sent=SENT,
            drafts_flag="special_use = \\Drafts" if flagged else "",
            sent_flag="special_use = \\Sent" if flagged else "",
            **ports,
            **names,
        )
        (home / "dovecot.conf").write_text(config, "utf-8")
        for path in (home, *home.iterdir()):
            shutil.chown(path, user.pw_uid, user.pw_gid)
        command = ["/usr/sbin/dovecot", "-F", "-c", home / "dovecot.conf"]
        with serving(command, ports["port"], user=user.pw_uid, group=user.pw_gid):
            yield SimpleNamespace(ca=home / "ca.pem", **ports)
