"""Muted and forgotten customers stay so when a store is restored from a backup, or lost."""

from engine.context import Engine
from engine.service import forget
from engine.store import audit
from engine.store.db import Db
from engine.tickets import muting, triage


async def reapply_exclusions(engine: Engine) -> None:
    """Bring the store and the config folder's copy of both lists into agreement."""
    config, store = engine.config, engine.store
    if config.displaced:
        return
    if await store.read(muting.differences, config):
        await store.write(_mute_again, engine)
    await forget.forget_again(engine)


def _mute_again(db: Db, engine: Engine) -> None:
    for sender, muted in muting.differences(db, engine.config).items():
        if muted:
            triage.mute_sender(db, engine.config, sender, audit.ENGINE)
        else:
            muting.set_muted(db, engine.config, sender, False)
