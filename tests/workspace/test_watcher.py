import asyncio
import subprocess
from contextlib import aclosing, asynccontextmanager

import pytest
import watchfiles

from engine.workspace import watcher
from engine.workspace.git import head_commit
from engine.workspace.loader import load
from tests.workspace.minimal import FILES, SKILL, swap, write


@asynccontextmanager
async def watching(root):
    """A queue of the drafter's body at each report, or None where the files were broken."""
    seen = asyncio.Queue()

    async def follow():
        async with aclosing(watcher.watch(root)) as changes:
            async for _ in changes:
                workspace = load(root)[0]
                seen.put_nowait(workspace and workspace.skills["draft_reply"].body)

    task = asyncio.create_task(follow())
    assert await seen.get() == "Be brief."
    yield seen
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


async def reaches(seen, body):
    async with asyncio.timeout(20):
        while (found := await seen.get()) != body:
            assert found is not None


async def like_vim(file, text):
    backup = file.rename(f"{file}~")
    await asyncio.sleep(0.04)
    file.write_text(text)
    backup.unlink()


async def like_jetbrains(file, text):
    temporary = file.with_name("SKILL.md___jb_tmp___")
    temporary.write_text(text)
    temporary.replace(file)


async def in_place(file, text):
    with file.open("w") as opened:
        await asyncio.sleep(0.04)
        opened.write(text)


@pytest.mark.parametrize("save", [like_vim, like_jetbrains, in_place])
async def test_each_save_is_seen_whole(tmp_path, monkeypatch, save):
    monkeypatch.setattr(watcher, "SWEEP", 600)
    monkeypatch.setattr(watcher, "GRACE", 1)
    async with watching(write(tmp_path)) as seen:
        for word in ("one", "two", "three"):
            await save(tmp_path / SKILL, FILES[SKILL].replace("brief", word))
            await reaches(seen, f"Be {word}.")


@pytest.mark.parametrize("events", ["polled", "none", "refused"])
async def test_a_file_system_without_events(tmp_path, monkeypatch, events):
    async def deaf(*args, **kwargs):
        if events == "refused":
            raise OSError("OS file watch limit reached")
        yield await asyncio.Future()

    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    monkeypatch.setattr(watcher, "SWEEP", 0.05)
    if events != "polled":
        monkeypatch.setattr(watchfiles, "awatch", deaf)
    async with watching(write(tmp_path)) as seen:
        write(tmp_path, swap(SKILL, "brief", "terse"))
        await reaches(seen, "Be terse.")


async def test_a_ticket_is_reported_but_state_and_editor_files_are_not(tmp_path):
    root = write(tmp_path / ".hidden" / "acme", {".vocion/db": "", "inbox/.keep": ""})
    async with watching(root) as seen:
        for name in (".vocion/db", "skills/draft/.SKILL.md.swp", "skills/draft/4913"):
            (root / name).write_text("x")
        await asyncio.sleep(0.2)
        assert seen.empty()
        (root / "inbox/new.eml").write_text("Hello")
        await reaches(seen, "Be brief.")


async def test_a_branch_switch_is_one_change(tmp_path):
    lock = write(tmp_path, {".git/HEAD": ""}) / ".git/index.lock"
    async with watching(tmp_path) as seen:
        lock.touch()
        write(tmp_path, swap(SKILL, "draft_reply", "renamed"))
        await asyncio.sleep(0.3)
        write(tmp_path, swap(SKILL, "brief", "new"))
        lock.unlink()
        assert await seen.get() == "Be new."


def test_head_commit(tmp_path):
    def git(*words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *who, *words], cwd=repo, text=True).strip()

    repo = write(tmp_path / "repo")
    git("init", "-q")
    assert head_commit(repo) == ""
    git("commit", "-q", "--allow-empty", "-m", "Start")
    assert head_commit(repo / "skills") == git("rev-parse", "HEAD")
    git("worktree", "add", "-q", "../other")
    git("pack-refs", "--all")
    assert head_commit(repo) == head_commit(tmp_path / "other") == git("rev-parse", "HEAD")
