"""A workspace that is moved, copied, replaced or restored, and the connections that it has."""

import hashlib
import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from tests.conftest import Cli
from tests.fake_model import FakeModel
from tests.servers.boxes import DOVECOT, box, on
from tests.servers.dovecot import dovecot
from tests.support import COMMAND, drafts, mail, start, take

__all__ = ["box", "dovecot"]

CURE = "vocion connect moved"
BLOCK = "policies: [{match: gmail.send, action: block, conditions: [{arg: to, match: '*@rival*'}]}]"


@pytest.fixture
def private(fake_model):
    """The user's own model server. `fake_model` is the one that OPENAI_* names."""
    with FakeModel() as server:
        yield server
    assert fake_model.requests == []


@pytest.fixture
def connected(vocion, private):
    vocion("connect", "model", "openai/private", "--url", private.url)
    return vocion


def move(vocion, name="renamed"):
    return Cli(vocion.root.rename(vocion.root.with_name(name)))


def copy(vocion, name="copy"):
    return Cli(shutil.copytree(vocion.root, vocion.root.with_name(name)))


def reaches(vocion, server):
    """Whether `doctor`, which tries the workspace's model, arrives at this server."""
    before = len(server.requests)
    vocion("doctor")
    return len(server.requests) > before


def waiting(vocion):
    """The reason that `doctor` gives."""
    checks = vocion.json("doctor", code=1)["checks"]
    [reason] = [each["message"] for each in checks if each["status"] == "error"]
    assert CURE in reason
    return reason


@pytest.mark.parametrize("relocate", [move, copy])
def test_drafting_waits_until_the_connections_are_brought_along(connected, private, relocate):
    connected.write("inbox/jo.eml", mail())
    there = relocate(connected)
    assert CURE in there("work", "--once", code=1).stderr
    assert str(connected.root) in waiting(there)
    there("connect", "moved")
    there("work", "--once")
    assert len(there.json("reviews", "list")) == 1
    assert any("#4821" in asked.prompt for asked in private.requests)
    assert "nothing changed" in there("connect", "moved").stdout


def test_a_copy_and_its_original_are_independent(connected, private):
    twin = copy(connected)
    twin("connect", "moved")
    with FakeModel() as second:
        twin("connect", "model", "openai/private", "--url", second.url)
        assert reaches(twin, second) and reaches(connected, private)


def test_approved_replies_wait_and_the_accepted_policy_still_holds(vocion):
    reviews = [start(vocion), start(vocion, ticket_id="T-2", requester_email="pat@rival.example")]
    vocion.write("policy.yaml", BLOCK)
    vocion("apply")
    vocion.write("policy.yaml", "")
    there = move(vocion)
    for review in reviews:
        assert CURE in there("reviews", "approve", review, code=1).output
    assert CURE in there("apply", code=1).stderr
    assert drafts(there.root) == []
    there("connect", "moved")
    assert "blocked" in there("work", "--once", code=1).stderr
    assert [draft["To"] for draft in drafts(there.root)] == ["jo@example.com"]


@on(DOVECOT)
def test_a_mailbox_with_no_source_never_gives_way_to_local_files(vocion, box):
    box.connect(vocion, "--no-source")
    review = start(vocion)
    there = move(vocion)
    assert CURE in there("reviews", "approve", review, code=1).output
    there("connect", "moved")
    there("work", "--once")
    assert (len(box.read("DRAFT")), drafts(there.root)) == (1, [])


def test_a_copy_can_start_without_the_connections(connected, private):
    twin = copy(connected)
    twin("connect", "moved", "--fresh")
    assert "policy.yaml" in twin("apply", "--dry-run").stdout
    twin("connect", "model", "builtin")
    twin("reviews", "approve", take(twin)[0]["id"])
    assert len(drafts(twin.root)) == 1 and reaches(connected, private)


@pytest.mark.parametrize("arrival", ["init", "moved", "cloned"])
def test_another_workspace_at_the_old_path_gets_nothing(connected, private, tmp_path, arrival):
    there, other = move(connected), tmp_path / "other"
    Cli(other)("init", other)
    if arrival == "init":
        connected("init", connected.root)
    elif arrival == "moved":
        other.rename(connected.root)
        waiting(connected)
        connected("connect", "moved")
    else:
        shutil.copytree(other, connected.root, ignore=shutil.ignore_patterns(".vocion"))
        waiting(connected)
        connected("connect", "moved", code=1)
        connected("connect", "moved", "--fresh")
    with FakeModel() as environment, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_BASE", environment.url)
        patch.setenv("VOCION_MODEL", "openai/private")
        assert reaches(connected, environment)
    there("connect", "moved")
    assert reaches(there, private)


@pytest.mark.skipif(sys.platform == "win32", reason="links")
def test_a_workspace_cannot_borrow_an_identity_through_a_link(connected, private, tmp_path):
    stranger = Cli(tmp_path / "stranger")
    shutil.copytree(connected.root, stranger.root, ignore=shutil.ignore_patterns(".vocion"))
    (stranger.root / ".vocion").mkdir()
    (stranger.root / ".vocion/identity.json").symlink_to(connected.root / ".vocion/identity.json")
    assert "nothing changed" in stranger("connect", "moved").stdout
    assert "policy.yaml" in stranger("apply", "--dry-run").stdout
    assert reaches(connected, private)


def test_on_another_machine_it_waits_only_if_it_had_connections(connected, tmp_path, monkeypatch):
    plain = Cli(tmp_path / "plain")
    plain("init", plain.root)
    monkeypatch.setenv("VOCION_CONFIG_DIR", str(tmp_path / "another machine"))
    assert "--fresh" in waiting(connected)
    assert "Nothing is stored" in connected("connect", "moved", "--from", "nowhere", code=2).stderr
    assert len(take(plain)) == 1


def test_losing_the_state_folder_keeps_the_connections(connected, private):
    shutil.rmtree(connected.root / ".vocion")
    assert reaches(connected, private)


def test_files_restored_without_the_state_folder_wait_and_can_recover(connected, private):
    backup = move(connected)
    shutil.copytree(backup.root, connected.root, ignore=shutil.ignore_patterns(".vocion"))
    for _ in range(2):  # The store that the first opening makes must not change the answer.
        assert "--from" in waiting(connected)
    connected("connect", "moved", "--from", connected.root)
    assert reaches(connected, private)


def test_a_whole_backup_restored_in_place_just_works(connected, private):
    backup = copy(connected)
    shutil.rmtree(connected.root)
    assert reaches(copy(backup, connected.root.name), private)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_console_says_so_and_goes_on_once_connected(connected, private):
    from tests.terminal import Terminal

    connected.write("inbox/jo.eml", mail())
    there = move(connected)
    with Terminal([*COMMAND, "-w", there.root], size=(80, 24)) as terminal:
        terminal.wait_for(f"moved: run `{CURE}`")
        there("connect", "moved")
        terminal.wait_for("local drafts", "Creates a DRAFT")


@pytest.fixture
def old(tmp_path, private):
    """Two workspaces and their settings, as 0.1.0 wrote them. Never regenerate the archive.

    Both accepted the same policy, which blocks rival.example. Only the first connected a model.
    """
    with tarfile.open(Path(__file__).with_name("made-by-0.1.0.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    models = tmp_path / "desk-settings/models.json"
    models.write_text(json.dumps({"openai/private": {"url": private.url, "key": ""}}))
    (shelf := tmp_path / "config/workspaces").mkdir(parents=True)
    for name in ("desk", "other"):
        path = json.dumps([str(tmp_path / name)])
        (tmp_path / f"{name}-settings").rename(
            shelf / hashlib.sha256(path.encode()).hexdigest()[:16]
        )
    return Cli(tmp_path / "desk")


def lose_file_times(tmp_path):
    for file in (tmp_path / "config").rglob("*.json"):
        os.utime(file)


@pytest.mark.parametrize("times_kept", [True, False])
def test_what_0_1_0_stored_keeps_working(old, private, tmp_path, times_kept):
    if not times_kept:
        lose_file_times(tmp_path)
    assert reaches(old, private)
    assert "Nothing waits" in old("apply", "--dry-run").stdout


def test_a_backup_from_0_1_0_keeps_the_connections(old, private):
    backup = copy(old)
    assert reaches(old, private)
    shutil.rmtree(old.root)
    assert reaches(copy(backup, old.root.name), private)


def test_a_workspace_moved_before_the_upgrade_is_recognised(old, private, tmp_path):
    there = move(old)
    other = move(Cli(tmp_path / "other"), old.root.name)
    for each in (other, there):
        waiting(each)
        each("connect", "moved")
        assert "Nothing waits" in each("apply", "--dry-run").stdout
    assert reaches(there, private)
    with FakeModel() as environment, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_BASE", environment.url)
        patch.setenv("VOCION_MODEL", "openai/private")
        assert reaches(other, environment)


def test_a_copy_made_before_the_upgrade_leaves_the_original_working(old, private):
    twin = copy(old)
    waiting(twin)
    twin("connect", "moved")
    assert reaches(twin, private) and reaches(old, private)


def test_where_the_old_path_cannot_be_known_the_user_names_it(old, private, tmp_path):
    lose_file_times(tmp_path)
    there = move(old)
    assert "--from" in waiting(there)
    there("connect", "moved", code=1)
    there("connect", "moved", "--from", old.root)
    assert reaches(there, private)


def connect_as_0_1_0(vocion, server):
    path = json.dumps([str(vocion.root)])
    folder = (
        vocion.root.parent / "config/workspaces" / hashlib.sha256(path.encode()).hexdigest()[:16]
    )
    folder.mkdir()
    (folder / "models.json").write_text(json.dumps({"openai/private": {"url": server.url}}))
    return folder / "models.json"


@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_that_0_1_0_connected_keeps_its_own_model(old, private, order):
    twin = copy(old)
    with FakeModel() as second:
        os.utime(connect_as_0_1_0(twin, second), (2**32, 2**32))
        for each, server in [(old, private), (twin, second)][::order]:
            assert reaches(each, server)


def test_older_connections_under_a_copys_path_wait_to_be_claimed(old):
    twin = copy(old)
    with FakeModel() as second:
        os.utime(connect_as_0_1_0(twin, second), (1, 1))
        assert f"--from {twin.root}" in waiting(twin)
        twin("connect", "moved", "--from", twin.root)
        assert reaches(twin, second)


@pytest.mark.parametrize("used", [True, False])
def test_0_1_0s_workspace_on_another_machine_and_back(old, private, tmp_path, used):
    if used:  # Without its mark, it is a workspace that drafted under 0.1.0.
        take(old)
        for record in [old.root / ".vocion/identity.json", *tmp_path.glob("config/*/*/owner.json")]:
            record.unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VOCION_CONFIG_DIR", str(tmp_path / "another machine"))
        if used:
            old.write("inbox/al.eml", mail(From="al@example.com"))
            assert CURE in old("work", "--once", code=1).stderr
            assert "--fresh" in waiting(old)
        else:
            old("work", "--once")
    old("work", "--once")
    assert reaches(old, private)
    assert "Nothing waits" in old("apply", "--dry-run").stdout
