"""kortix.yaml as the policy, and files that only look like one."""

import pytest

from tests.api.test_api import in_process, propose
from tests.support import drafts, start

MANIFEST = """\
kortix_version: 2
project: {name: Acme}
agents: {helper: {connectors: all}}
apps: {}
connectors:
  - slug: gmail
    provider: pipedream
    policies:
      - {match: send_email, action: block}
approvals: {ttl: 4h}
"""


@pytest.fixture
def kortix(vocion):
    (vocion.root / "policy.yaml").unlink()
    return vocion.write("kortix.yaml", MANIFEST)


def test_a_manifest_is_read_for_its_policy(vocion, kortix):
    assert vocion.json("check")["problems"] == []
    assert vocion.json("policy", "test", "gmail.send") == {
        "verdict": "block",
        "reason": "kortix.yaml, connector gmail, rule 1: block send_email",
        "ttlSeconds": 4 * 3600,
    }


@pytest.mark.parametrize("successor", [None, "kortix.yaml", "policy.yaml"])
def test_its_rules_hold_until_a_change_is_accepted(vocion, kortix, successor):
    assert "Accepted kortix.yaml" in vocion("apply").stdout
    review, version = start(vocion), vocion.json("check")["version"]
    kortix.unlink()
    if successor:
        vocion.write(successor, "policies: []")
    assert vocion.json("check")["version"] != version
    assert "kortix.yaml" in vocion("reviews", "approve", review, code=1).stderr
    vocion("apply")
    assert "Nothing waits" in vocion("apply").stdout
    vocion("reviews", "approve", start(vocion, ticket_id="T-2"))
    assert len(drafts(vocion.root)) == 1


def test_a_running_server_obeys_a_saved_manifest_at_once(vocion, kortix):
    kortix.write_text("kortix_version: 2")
    with in_process(vocion.root) as api:
        assert "block" not in propose(api).text
        kortix.write_text(MANIFEST)
        assert "block" in propose(api).text


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("    policies:", "    polices:", 8, "Did you mean `policies`?"),
        ("action: block", "action: deny", 9, "cannot be `deny`"),
        ("apps: {}", "imports: [more.yaml]", 4, "Imported files are not read"),
    ],
)
def test_a_manifest_that_would_lose_a_rule_is_refused(vocion, kortix, old, new, line, words):
    kortix.write_text(MANIFEST.replace(old, new))
    [problem] = vocion.json("check", code=2)["problems"]
    assert (problem["file"], problem["line"]) == ("kortix.yaml", line)
    assert words in problem["message"]


@pytest.mark.parametrize(
    "name",
    [
        *("kortix.yaml", "kortix.yml", "kortix.toml", "policy.yml", "policies.yaml"),
        *("polcy.yaml", ".policy.yaml", "policy.yaml.txt", "policy.json", "trust.json"),
    ],
)
def test_a_second_or_misnamed_policy_stops_every_call(vocion, name):
    review = start(vocion)
    vocion.write(name, MANIFEST)
    assert [each["file"] for each in vocion.json("check", code=2)["problems"]] == [name]
    assert name in vocion("policy", "test", "gmail.send", code=2).stderr
    assert name in vocion("reviews", "approve", review, code=1).output
    assert drafts(vocion.root) == []


def test_a_spare_copy_is_only_a_warning_and_other_files_are_left_alone(vocion):
    for name in ("policy.old.yaml", "policy.md", "policy.yaml.bak", "refund-policy.json"):
        vocion.write(name, MANIFEST)
    [problem] = vocion.json("check")["problems"]
    assert (problem["severity"], problem["file"]) == ("warning", "policy.old.yaml")


@pytest.mark.parametrize("name", ["trusted.yaml", "rust.yml", "police.json"])
def test_a_similar_name_matters_only_with_the_gates_keys(vocion, name):
    vocion.write(name, "jobs:\n  rules: []\n")
    assert vocion.json("check")["problems"] == []
    vocion("reviews", "approve", start(vocion))
    vocion.write(name, "rules: []\n")
    assert name in vocion("policy", "test", "gmail.send", code=2).stderr


@pytest.mark.parametrize("name", ["policy.yaml", "trust.yaml"])
def test_the_encoding_of_the_gates_files_is_never_guessed(vocion, name):
    review = start(vocion)
    vocion.write(name, "# Nothing over £500.\n".encode("cp1252"))
    [problem] = vocion.json("check", code=2)["problems"]
    assert problem["file"] == name and "UTF-8" in problem["message"]
    assert name in vocion("reviews", "approve", review, code=1).output
    assert drafts(vocion.root) == []
