import json

import pytest

from engine.policy import verdicts


def rule(action, arg=None, match=None, tool="gmail.send", **more):
    conditions = [{"arg": arg, "match": match, **more}] if arg else []
    return {"match": tool, "action": action, "conditions": conditions}


@pytest.fixture
def ask(vocion):
    def ask(policy, tool="gmail.send", args=None, risk="write"):
        policy = {"policies": policy} if isinstance(policy, list) else policy
        vocion.write("policy.yaml", json.dumps(policy, ensure_ascii=False))
        return vocion.json("policy", "test", tool, "--args", json.dumps(args or {}), "--risk", risk)

    return ask


def test_every_shared_policy_case(ask, shared):
    for case in json.loads((shared / "policy-cases.json").read_bytes()):
        found = ask(case["policy"], case["tool"], case["args"], case["risk"])
        assert found["verdict"] == case["expect"], case["name"]


def test_every_shared_ttl_case(ask, shared):
    for case in json.loads((shared / "ttl-cases.json").read_bytes()):
        assert ask({"approvals": {"ttl": case["ttl"]}})["ttlSeconds"] == case["seconds"], case


def test_no_file_holds_a_write_and_the_rest_of_the_workspace_is_not_read(vocion):
    (vocion.root / "policy.yaml").unlink()
    vocion.write("workspace.yaml", "[broken")
    assert vocion.json("policy", "test", "crm.add") == {
        "verdict": "hold",
        "reason": "risk mode holds a write call",
        "ttlSeconds": 86_400,
    }


def test_the_reason_names_the_rule_and_not_the_customer(ask):
    rules = [rule("block", tool="crm.*"), rule("block", "to", "*@rival.example")]
    found = ask(rules, args={"to": "pat@rival.example"})
    assert (
        found["reason"] == "policy.yaml, rule 2: block gmail.send when to matches *@rival.example"
    )


def test_patterns_follow_javascript(ask):
    for pattern, text, matches in [
        ("/a$/", "a\n", False),
        ("/a$/m", "a\r\nb", True),
        ("/^b/m", "a\rb", True),
        ("/a.b/", "a\rb", False),
        (r"/^\d$/", "٤", False),
        (r"/^[\d]$/", "٤", False),
        (r"/^[^\W]+$/", "Kiss", True),
        (r"/\W/", "Kiss", False),
        (r"/\bcaf\b/", "café", True),
        ("/É/", "é", True),
        (r"/(?<x>a)\k<x>/", "aa", True),
        ("/a{e<=1}/", "b", False),
        ("/[[]x/", "[x", True),
        (r"/(\d{3}-){2}/", "555-010-", True),
        ("a*a", "a", False),
        ("a?[b]", "A?[B]", True),
    ]:
        found = ask([rule("block", "body", pattern)], args={"body": text})
        assert (found["verdict"] == "block") is matches, pattern


@pytest.mark.parametrize(
    "mail",
    [
        {"to": "a@shop.example; pat@rival.example"},
        {"to": "a@shop.example pat@rival.example"},
        {"to": '"Doe, Pat" <PAT@rival.example>'},
        {"to": "Pat <pat@rival.example"},
        {"to": "team: a@shop.example, pat@rival.example;"},
        {"to": "a@shop.example", "cc": [["pat@rival.example"]]},
    ],
)
def test_no_spelling_of_a_recipient_passes_a_block_or_earns_a_permit(ask, mail):
    assert ask([rule("block", "to", "*@rival.example")], args=mail)["verdict"] == "block"
    assert ask([rule("always_run", "to", "*@shop.example")], args=mail)["verdict"] == "hold"


@pytest.mark.parametrize(
    ("first", "negate", "then", "verdict"),
    [
        ("block", False, "always_run", "block"),
        ("block", True, "always_run", "block"),
        ("require_approval", False, "block", "block"),
        ("require_approval", False, "always_run", "hold"),
        ("always_run", False, "require_approval", "hold"),
        ("always_run", True, "block", "block"),
    ],
)
def test_a_regex_that_runs_out_of_time_never_loosens(
    ask, monkeypatch, first, negate, then, verdict
):
    monkeypatch.setattr(verdicts, "MATCH_SECONDS", 0.01)
    rules = [rule(first, "body", "/^(a|aa|a)+$/", negate=negate), rule(then)]
    assert ask(rules, args={"body": "a" * 90 + "!"})["verdict"] == verdict


def test_a_bad_file_is_refused_with_its_line(vocion):
    start = "policies:\n  - match: gmail.send\n    action: block\n"
    condition = "    conditions: [{{arg: {}, match: {}}}]\n".format
    for line, cause in [
        ("polices: []\n", "polices"),
        ("policy: {default_mode: open}\n", "allow_all"),
        ("  - {match: ' ', action: block}\n", "empty"),
        ("  - {match: x, action: deny}\n", "always_run"),
        ("  - {match: /docs/file, action: block}\n", "flags"),
        ("connectors: [{slug: crm}, {slug: CRM}]\n", "twice"),
        (condition("to", "100"), "quotes"),
        (condition("to", "x, negate: yes"), "true or false"),
        (condition("'a[0]'", "x"), "dots"),
        (condition("a.__proto__", "x"), "reserved"),
        (condition("to", "'/(a+)+/'"), "repeat"),
        (condition("to", "'/((a*)b){2}/'"), "repeat"),
        (condition("to", "'/(a{999}){999}/'"), "1,000"),
        (condition("to", "'/(/'"), "compile"),
        (condition("to", r"'/a\Z/'"), "anchors"),
        (f"    conditions: [{'{arg: a, match: b}, ' * 11}]\n", "10"),
    ]:
        vocion.write("policy.yaml", start + line)
        error = vocion("policy", "test", "gmail.send", code=2).stderr
        assert "policy.yaml:4:" in error and cause in error, error


def test_check_warns_of_shadowed_rules_only(vocion):
    vocion.write(
        "policy.yaml",
        """policies:
  - {match: gmail.send, action: block, conditions: [{arg: to, match: a@example.com}]}
  - {match: gmail.send, action: require_approval}
  - {match: gmail.send_email, action: block}
  - {match: crm.add, action: block}
  - {match: "crm.*", action: require_approval}
  - {match: "crm.wipe_*", action: block}
connectors:
  - slug: crm
    policies: [{match: find, action: always_run}]
""",
    )
    problems = vocion.json("check")["problems"]
    assert [each["line"] for each in problems if "never match" in each["message"]] == [4, 7, 10]
