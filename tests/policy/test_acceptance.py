import json

import pytest

from engine.errors import Stale
from engine.policy import grants
from engine.workspace.models import Source, ToolServer

OPEN = "policy: {default_mode: allow_all}\napprovals: {ttl: 30d}\n"
CLOSED = "policies: [{match: 'gmail.*', action: block}]\napprovals: {ttl: 1h}\n"
TRUST = "rules: [{{action: gmail.send, autoApproveAbove: {}, enabled: {}}}]\n".format
MAIL = "gmail.send", {"to": "dana@example.com"}, "write"


async def test_looser_waits_for_a_person_and_stricter_does_not(engine):
    rules, file = engine.policy, engine.root / "policy.yaml"
    file.write_text(OPEN)
    assert (rules.judge(*MAIL).verdict, rules.ttl) == ("hold", 7 * 86_400)
    assert "until the changed policy.yaml is accepted" in rules.judge(*MAIL).reason
    await engine.acceptance.accept()
    assert (rules.judge(*MAIL).verdict, rules.ttl) == ("run", 30 * 86_400)
    file.write_text(CLOSED)
    assert (rules.judge(*MAIL).verdict, rules.ttl) == ("block", 3600)
    await engine.acceptance.accept()
    file.unlink()
    assert rules.judge(*MAIL).verdict == "block"


async def test_an_invalid_file_loosens_nothing_and_cannot_be_accepted(engine):
    rules, file = engine.policy, engine.root / "policy.yaml"
    file.write_text(CLOSED)
    await engine.acceptance.accept()
    file.write_text("policies: [")
    assert "policy.yaml:1" in rules.broken
    assert rules.judge(*MAIL).verdict == "block"
    assert await engine.acceptance.pending() == []


async def test_only_the_text_that_was_shown_is_accepted(engine):
    file = engine.root / "policy.yaml"
    file.write_text(CLOSED)
    shown = await engine.acceptance.pending()
    file.write_text(OPEN)
    with pytest.raises(Stale):
        await engine.acceptance.accept(shown)
    assert engine.policy.judge(*MAIL).verdict == "hold"


async def test_trust_is_what_both_files_grant_and_only_for_a_risk_hold(engine):
    rules, file = engine.policy, engine.root / "trust.yaml"

    def trusts(confidence):
        return rules.trusts("gmail.send_email", rules.judge(*MAIL), confidence)

    assert not rules.scores("gmail.send")
    file.write_text(TRUST(0.9, "true"))
    assert rules.scores("gmail.send") and not trusts(1)
    await engine.acceptance.accept()
    assert trusts(0.9) and not trusts(0.89) and not trusts(None)
    file.write_text(TRUST(0.1, "true"))
    assert trusts(0.9) and not trusts(0.5)
    (engine.root / "policy.yaml").write_text("policies: [{match: '*', action: require_approval}]")
    assert not trusts(1)
    (engine.root / "policy.yaml").write_text("")
    file.write_text(TRUST(0.9, "false"))
    assert not trusts(1)


async def test_what_needs_a_grant(engine, tmp_path):
    def granted(kind, **config):
        return grants.granted(engine, Source(slug="s", name="S", kind=kind, config=config))

    (engine.root / "link").symlink_to(tmp_path)
    assert granted("local-files", directory="knowledge")
    for outside in ("..", "~", "link", str(tmp_path)):
        assert not granted("local-files", directory=outside)
    assert not granted("file-import", path="../tickets.csv")
    assert not granted("web", crawl={"startUrl": "https://example.com"})
    assert not granted("web", allowPrivate=True)
    assert not grants.granted(engine, ToolServer(slug="t", name="T", command=["tool"]))


def test_a_grant_covers_only_what_was_accepted(vocion, tmp_path):
    source = "slug: notes\nname: Notes\nkind: local-files\nconfig: {{directory: '{}'}}\n".format
    for name in ("notes", "private"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text(f"Zebras are in {name}.")
    vocion.write("sources/notes.yaml", source(tmp_path / "notes"))
    assert "vocion apply" in vocion("sync", "notes", code=1).output
    assert f"+reads {(tmp_path / 'notes').resolve()}" in vocion("apply").stdout
    vocion("sync", "notes")
    vocion.write("sources/notes.yaml", source(tmp_path / "private"))
    assert "vocion apply" in vocion("sync", "notes", code=1).output


def test_apply_shows_the_diff_and_the_calls_it_changes_and_is_audited(vocion):
    mail = "From: dana@example.com\nSubject: Invoice\n\nWhere is my invoice?\n"
    vocion("import", vocion.write("../a.eml", mail))
    vocion.write("policy.yaml", CLOSED)
    shown = vocion("apply", "--dry-run").stdout
    assert "+approvals: {ttl: 1h}" in shown
    assert "review 1, gmail.send to dana@example.com: hold → block" in shown
    assert "Accepted policy.yaml" in vocion("apply").stdout
    assert "Nothing waits" in vocion("apply").stdout
    rows = vocion("audit", "--event", "gate", "--format", "jsonl").stdout.splitlines()
    first, second = (json.loads(row)["data"] for row in rows)
    assert second["what"] == "policy.yaml" and second["before"] == first["after"]
