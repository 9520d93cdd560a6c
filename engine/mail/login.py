"""The secret that an IMAP or SMTP server is given: a password, or an access token."""

import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from engine.config import Config
from engine.locks import ProcessLock
from engine.mail import accounts
from engine.mail.accounts import ImapAccount, OAuthLogin, Tokens
from engine.mail.servers import LoginRefused

T = TypeVar("T")

RENEW_AGAIN_SECONDS = 300  # Until then, a refusal is not blamed on a token that we have just got.
LOCK_SECONDS = 45


class Login:
    def __init__(self, account: ImapAccount, config: Config) -> None:
        self.account, self._config = account, config
        self._renewed_at = -math.inf

    async def run(self, work: Callable[[str], Awaitable[T]]) -> T:
        """Give the work its secret. If the server refuses a token, try once with a new one."""
        if not (sign_in := self.account.oauth):
            return await work(self.account.password)
        token = await self._token(sign_in)
        try:
            return await work(token)
        except LoginRefused:
            if abs(time.time() - self._renewed_at) < RENEW_AGAIN_SECONDS:
                raise
        return await work(await self._token(sign_in, refused=token))

    async def _token(self, sign_in: OAuthLogin, refused: str = "") -> str:
        """Each renewal replaces the refresh token, so processes renew in turn, and share it."""

        def is_good(tokens: Tokens) -> bool:
            return tokens.access != refused and not tokens.has_expired

        if is_good(tokens := accounts.tokens(self._config, sign_in)):
            return tokens.access
        from engine.mail import microsoft, oauth  # A password needs no HTTP.

        self._config.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with ProcessLock(self._config.folder / "tokens.lock").held(LOCK_SECONDS):
            if not is_good(tokens := accounts.tokens(self._config, sign_in)):
                issuer, scopes = microsoft.MICROSOFT, microsoft.scopes(self.account)
                tokens = await oauth.renew(
                    issuer, sign_in, tokens.refresh, microsoft.RECONNECT, scopes
                )
                accounts.keep_tokens(self._config, sign_in, tokens)
                self._renewed_at = time.time()
        return tokens.access
