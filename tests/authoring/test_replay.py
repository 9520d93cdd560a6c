import json

from hypothesis import given
from hypothesis import strategies as st

from engine.authoring.edits import distance
from tests.agents.starter import BOTH, DRAFTER, decision, edit, wire
from tests.authoring.decided import AS_IT_IS, NEW, OLD, approve, decide, decide_each, fill
from tests.fake_model import MODEL, PAID_MODEL
from tests.support import drafts, mail, take


def verdicts(report):
    return {each["reviewId"]: each["verdict"] for each in report["results"]}


def test_a_gain_and_a_harm_are_scored_apart_for_each_outcome(vocion):
    decide(vocion)
    assert set(verdicts(vocion.json("replay")).values()) == {"unchanged"}
    queue = vocion.json("reviews", "list", "--state", "all"), len(drafts(vocion.root))

    edit(vocion, DRAFTER, OLD, NEW)
    report = vocion.json("replay")
    edited = report["outcomes"]["edited"]
    assert (edited["closer"], edited["distanceBefore"], edited["distanceAfter"]) == (4, 36, 0)
    assert report["outcomes"]["unedited"]["further"] == 1
    assert report["outcomes"]["rejected"]["further"] == 2  # They were too formal already.
    assert report["outcomes"]["undecided"]["changed"] == 1
    assert (report["newFlags"], report["costUsd"], report["calls"]) == (0, 0, 8)
    worst = report["results"][0]
    assert worst["verdict"] == "further"
    worst = next(each for each in report["results"] if each["reviewId"] == 5)
    assert OLD in worst["old"]["body"] and OLD in worst["approved"] and NEW in worst["new"]["body"]

    edit(vocion, DRAFTER, "Best regards,", "We will refund you $500 today.\n\nBest regards,")
    report = vocion.json("replay", "--from", "previous")
    assert report["outcomes"]["edited"]["further"] == 4
    assert [flag["kind"] for flag in report["results"][0]["newFlags"]] == ["promise"]
    assert "+We will refund" in vocion("replay").stdout
    assert "Approved:" in vocion("replay", "--full").stdout
    assert queue == (vocion.json("reviews", "list", "--state", "all"), len(drafts(vocion.root)))


def test_an_earlier_gain_hides_no_harm(vocion):
    decide(vocion)
    edit(vocion, DRAFTER, OLD, NEW)
    assert vocion.json("replay")["slipped"] == 0
    edit(vocion, DRAFTER, "Best regards,", "Kind regards,")
    for _ in range(2):
        report = vocion.json("replay")
        assert (report["outcomes"]["edited"]["closer"], report["slipped"]) == (4, 5)
    edit(vocion, DRAFTER, "Kind regards,", "We will refund you. Best regards,")
    edited = vocion.json("replay")["outcomes"]["edited"]
    assert edited["distanceAfter"] < edited["distanceBefore"] and edited["further"] == 4


def test_it_replays_the_message_that_was_answered(vocion):
    take(vocion, mail("I was charged twice for order 4821."))
    approve(vocion, 1)
    for n, body in enumerate(["I forgot my password.", "Where is my order 7777?"], 2):
        later = {"Date": f"Mon, 02 Nov 2099 1{n}:00:00 +0000", "References": "<a@example.com>"}
        take(vocion, mail(body, Message_ID=f"<{n}@example.com>", **later))
        approve(vocion, n)
    assert len(vocion.json("tickets", "list")) == 1
    report = vocion.json("replay")
    assert verdicts(report) == dict.fromkeys((1, 2, 3), "unchanged")
    first = next(each["new"]["body"] for each in report["results"] if each["reviewId"] == 1)
    assert "4821" in first and "7777" not in first


def test_two_versions_are_compared_with_their_own_knowledge(vocion):
    fill(vocion, 1)
    approve(vocion, 1)
    first = vocion.json("check")["version"]
    edit(vocion, "knowledge/billing.md", "temporary hold", "harmless echo")
    (result,) = vocion.json("replay", "--from", "live", "--to", first[:7])["results"]
    assert "harmless echo" in result["old"]["body"] and "temporary hold" in result["new"]["body"]
    assert result["verdict"] == "closer"
    assert "no version" in vocion("replay", "--to", "nonsense", code=2).stderr


def test_the_handful_stays_the_same_until_it_is_changed(vocion):
    def replayed(*options):
        return set(verdicts(vocion.json("replay", *options)))

    assert "nothing to replay" in vocion("replay", code=1).stderr
    fill(vocion, 12)
    decide_each(vocion, dict.fromkeys(range(1, 10), AS_IT_IS))
    assert replayed() == set(range(2, 12))
    approve(vocion, 12)
    assert replayed() == set(range(2, 12))
    first = vocion.json("reviews", "show", 1)["ticketId"]
    assert replayed("--pin", first) == set(range(1, 12))
    assert 1 not in replayed("--unpin", first)
    assert replayed(first) == {1}
    assert 12 in replayed("--repin")
    assert len(replayed("--all")) == 12


def test_a_language_model_gets_fixed_parameters_and_runs_no_tool(vocion, fake_model):
    fill(vocion, 1)
    approve(vocion, 1)
    wire(vocion, tools=["gmail.send"])
    fake_model.say(decision(BOTH[0], "gmail.send", BOTH[1]))
    said = vocion("replay", "--to-model", PAID_MODEL, "--estimate").stdout
    assert (
        "up to 5 model calls (2 to judge), about 5s, about $0.001" in said
        and not fake_model.requests
    )
    report = vocion.json("replay", "--from-model", "builtin", "--to-model", PAID_MODEL)
    assert report["costUsd"] > 0 and verdicts(report) == {1: "further"}
    assert {(r.body["temperature"], r.body["seed"]) for r in fake_model.requests} == {(0, 1)}
    assert len(vocion.json("reviews", "list", "--state", "all")) == len(drafts(vocion.root)) == 1


def test_silence_and_failure_are_never_a_gain(vocion, fake_model):
    fill(vocion, 1)
    body = vocion.json("reviews", "show", 1)["calls"][0]["input"]["body"]
    approve(vocion, 1, body, "Done.")
    fake_model.say(decision(outcome="no_reply", reason="spam"))
    assert verdicts(vocion.json("replay", "--to-model", MODEL)) == {1: "further"}
    edit(vocion, DRAFTER, "{{/passage}}\n{{^", "{{^")
    (result,) = vocion.json("replay", code=1)["results"]
    assert result["verdict"] == "failed" and DRAFTER in result["new"]["error"]


@given(*[st.lists(st.sampled_from("abc"), max_size=12)] * 2)
def test_distance_is_the_least_number_of_words_to_delete_and_type(one, other):
    table = [[0] * (len(other) + 1) for _ in range(len(one) + 1)]
    for i, a in enumerate(one):
        for j, b in enumerate(other):
            table[i + 1][j + 1] = max(table[i][j] + (a == b), table[i][j + 1], table[i + 1][j])
    assert distance(" ".join(one), " ".join(other)) == len(one) + len(other) - 2 * table[-1][-1]


def test_json_may_come_before_the_subcommand(vocion):
    assert json.loads(vocion("learn", "--json", "list").stdout) == []
    assert json.loads(vocion("versions", "--json", "diff", "live").stdout) == []


def test_versions_show_the_diff_the_share_and_the_prompts(vocion):
    decide(vocion)
    vocion.write(".git/HEAD", "ab12" * 10)
    edit(vocion, DRAFTER, OLD, NEW)
    live, first = vocion.json("versions")
    assert (live["changed"], live["gitCommit"]) == ([DRAFTER], "ab12" * 10)
    assert (live["uneditedShare"], first["decided"], first["unedited"]) == (None, 7, 1)
    assert "14% of 7" in vocion("versions").stdout
    assert f"\n+{NEW}" in vocion("versions", "diff").stdout
    assert f"\n-{NEW}" in vocion("versions", "diff", "ab12ab1", first["id"]).stdout
    assert OLD in vocion("versions", "show", "previous", DRAFTER).stdout
    found = vocion.json("versions", "prompts", 1)
    assert found["version"] == first["id"] and OLD in found["calls"][-1]["prompt"]
    vocion("versions", "prompts", 99, code=2)
