"""Checks of the workspace, the store, the models and the mailbox. Each failure names its cure."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine import log
from engine.decoding import decode
from engine.errors import BadInput, VocionError
from engine.mail import smtp
from engine.mail.accounts import Account, GmailAccount, ImapAccount
from engine.mail.addresses import comparable
from engine.mail.login import Login
from engine.models.builtin.backend import BUILTIN
from engine.models.search.live import KEYWORDS, SearchModel
from engine.service import checking, support_source
from engine.service.engine import Engine
from engine.service.lifecycle import explain, open_engine
from engine.store import audit_reading, damage, runs, sources
from engine.store.db import Store
from engine.store.rows import Db
from engine.text import plural
from engine.views.reader import Reader
from engine.workspace.models import ActionStep, Workflow
from engine.workspace.starter import is_sample

Status = Literal["ok", "warning", "error"]


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    status: Status
    message: str


async def examine(root: Path, model: str | None, on_each: Callable[[Finding], None]) -> None:
    """Report findings as they come. It sends no mail, and asks each language model one question."""
    async with aclosing(_findings(root, model)) as findings:
        async for finding in findings:
            on_each(finding)
    on_each(
        Finding("log", "ok", f"{log.path(root)} records start-ups, syncs, failures and crashes.")
    )


async def _findings(root: Path, model: str | None) -> AsyncGenerator[Finding, None]:
    reading = await asyncio.to_thread(checking.check, root, model)
    workspace, problems = reading.workspace, reading.problems
    if workspace is None:
        yield Finding("workspace", "error", explain(problems))
    elif problems:
        count = plural(len(problems), "warning")
        yield Finding("workspace", "warning", f"{root} has {count}. See `vocion check`.")
    else:
        yield Finding("workspace", "ok", f"{root}, version {workspace.version[:7]}")
    async with AsyncExitStack() as stack:
        try:
            store = await stack.enter_async_context(Store(root))
            await store.read(damage.check_all, store.path)
        except (VocionError, OSError) as error:
            yield Finding("store", "error", str(error))
            return
        yield await _outcome("store", store.read(_check_audit, store.path))
        try:
            opening = open_engine(root, reader=Reader(store), model=model, strict=False)
            engine = await stack.enter_async_context(opening)
        except BadInput:  # No version has ever loaded, and its errors are listed above.
            return
        if reason := engine.config.displaced:
            yield Finding("connections", "error", reason)
            return
        for name in engine.models.names():
            yield await _outcome("model", _model(engine, name))
        yield await _search(engine)
        yield await _outcome("mailbox", _mailbox(engine))
        async for finding in _loose_ends(engine):
            yield finding


async def _outcome(check: str, work: Awaitable[str]) -> Finding:
    try:
        return Finding(check, "ok", await work)
    except (VocionError, OSError) as error:
        return Finding(check, "error", str(error))


def _check_audit(db: Db, path: Path) -> str:
    if audit_reading.verify(db).faults:
        raise VocionError("The audit log has been altered. See `vocion audit verify`.")
    return f"{path} and its audit log are sound"


async def _model(engine: Engine, name: str) -> str:
    if name == BUILTIN:
        return "builtin (rule-based). For a language model, run `vocion connect model`."
    return await engine.models.probe(name)


async def _search(engine: Engine) -> Finding:
    model = SearchModel(engine.config)
    await model.load()
    if (status := model.status()).model:
        return Finding("search", "ok", f"by meaning, with {status.model}")
    cure = "For search by meaning, run `vocion connect search`."
    level: Status = "ok" if model.chosen == KEYWORDS else "warning"
    return Finding("search", level, f"keywords only, because {status.why_keywords}. {cure}")


async def _mailbox(engine: Engine) -> str:
    account = engine.mailboxes.account()
    for source in support_source.existing(engine.workspace):
        if source.enabled and source.kind != (account and account.kind):
            raise VocionError(
                f"{source.file} reads a mailbox that is not connected, so tickets wait."
                f" Run `vocion connect {source.kind}`, or delete the file."
            )
    if sender := next(filter(_sends, engine.workspace.workflows.values()), None):
        if isinstance(account, ImapAccount) and account.smtp:
            await smtp.check(Login(account, engine.config))
        elif not isinstance(account, GmailAccount):
            setting = "allowSend: true" if sender.allow_send else "draft: false"
            raise VocionError(
                f"{sender.file} has `{setting}`, but nothing can send. Run `vocion connect"
                " imap --smtp-host HOST` or `vocion connect gmail`, or take that line out."
            )
    return await (await engine.mailboxes.current()).check()


def _account(engine: Engine) -> Account | None:
    with suppress(VocionError):  # The mailbox's own line reports that.
        return engine.mailboxes.account()
    return None


def _sends(workflow: Workflow) -> bool:
    steps = (step for step in workflow.steps if isinstance(step, ActionStep))
    return workflow.allow_send or any(step.input.get("draft") is False for step in steps)


async def _loose_ends(engine: Engine) -> AsyncIterator[Finding]:
    if isinstance(account := _account(engine), GmailAccount) and account.aliases:
        for alias in sorted(engine.mailboxes.aliases() - comparable(account.aliases)):
            cure = 'Add it under "Send mail as" in Gmail\'s settings, and connect again.'
            yield Finding("mailbox", "warning", f"Gmail will not send from {alias}. {cure}")
    if changes := await engine.acceptance.pending():
        titles = ", ".join(change.title for change in changes)
        yield Finding("gate", "warning", f"Not yet accepted: {titles}. Run `vocion apply`.")
    for source in await engine.store.read(sources.listing):
        if source.error:
            cure = f"Then run `vocion sync {source.slug}`."
            yield Finding("source", "error", f"{source.slug}: {source.error} {cure}")
    if stuck := await engine.store.read(runs.stuck):
        count = plural(len(stuck), "run")
        yield Finding("outbox", "warning", f"{count} failed or waiting. See `vocion runs list`.")
    # These only need a process to drive them, as after a console died in the undo window.
    running = await engine.store.read(runs.schedules)
    if undelivered := sum(not each.waits_for_service for each in running):
        cure = "Open the console, or run `vocion work --once`."
        count = plural(undelivered, "run")
        yield Finding("delivery", "warning", f"Approved, but not delivered yet: {count}. {cure}")
    files = engine.workspace.files
    notes = (path for path in files if path.startswith("knowledge/") and path.endswith(".md"))
    if samples := [path for path in notes if is_sample(decode(files[path]))]:
        listed = ", ".join(samples)
        yield Finding("knowledge", "warning", f"Made-up sample text: {listed}. Write your own.")
