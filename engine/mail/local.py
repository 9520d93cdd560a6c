"""The mailbox of a workspace that has connected none: a folder of .eml files."""

import asyncio
from contextlib import suppress
from pathlib import Path

from engine.context import Engine
from engine.disk import write_private
from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.addresses import is_address, on_the_wire
from engine.mail.building import build
from engine.mail.recovery import Sighting
from engine.records import Call
from engine.text import Json

NO_ADDRESS = "support@vocion.invalid"  # RFC 5322 wants a From.


class LocalDrafts:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._folder = engine.store.folder / "mail" / "drafts"

    async def deliver(self, call: Call) -> Json:
        if not call.input["draft"]:
            raise VocionError(
                "A live send needs a mailbox, and none is connected. Run `vocion connect imap`"
                " or `vocion connect gmail`, or set `draft: true` in the workflow."
            )
        manifest = self._engine.workspace.manifest
        address = manifest.mail.address if is_address(manifest.mail.address) else NO_ADDRESS
        raw = build(call, on_the_wire(address), manifest.name, unsent=True)
        try:
            await asyncio.to_thread(self._write, self._path(call), raw)
        except OSError as error:
            raise Unavailable(f"Cannot write to {self._folder}: {error.strerror}.") from error
        return self._result(call)

    async def find(self, call: Call) -> Json | None:
        if not call.input["draft"]:
            raise Uncertain("The mailbox that may have sent this is not connected now.")
        return self._result(call) if self._path(call).exists() else None

    async def drafts(self, since: float) -> list[Sighting]:
        return await asyncio.to_thread(self._read, since)

    async def check(self) -> str:
        return f"none connected, so drafts go to {self._folder}"

    def _read(self, since: float) -> list[Sighting]:
        """A file's name begins with the time of its call."""
        from engine.mail.parts import headers  # Writing a draft needs no mail parser.

        found = []
        for path in self._folder.glob("[0-9]*.eml"):
            at = path.name.partition("-")[0]
            if at.isdecimal() and int(at) >= since and not path.is_symlink():
                with suppress(OSError):
                    found.append(Sighting(headers(path.read_bytes()), int(at), {"link": str(path)}))
        return found

    def _write(self, path: Path, raw: bytes) -> None:
        try:
            write_private(path, raw)
        except FileNotFoundError:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_private(path, raw)

    def _path(self, call: Call) -> Path:
        return self._folder / f"{int(call.started_at)}-{call.key}.eml"

    def _result(self, call: Call) -> Json:
        return {"link": str(self._path(call))}
