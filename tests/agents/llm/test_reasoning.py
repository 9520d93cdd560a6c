"""A model's reasoning reaches no reply, summary or chat, and no honest text goes with it."""

import pytest

from tests.fake_model import MODEL, Reply
from tests.support import mail, take

REASONED = [
    "Jo is lying.\n</think>\n\n{}",
    "Jo is lying.</think>{}",
    "Jo is lying </think> {}",
    "[THINK]Jo is lying.[/THINK]{}",
    "Jo is lying.[/THINK]{}",
    "[think]Jo is lying.[/think]{}",
    "Jo is lying.\n</think >\n{}",
    "<Thinking>Jo is lying.</Thinking>\n{}",
    "<seed:think>Jo is lying.</seed:think>{}",
    "◁think▷Jo is lying.◁/think▷{}",
    "<think>Hm.</think>\n<think>Jo is lying.</think>\n{}",
    "<think>I must end with `</think>`. Jo is lying.</think>{}",
    "{}\n\n<think>Jo is lying.</think>",
    "<think>Jo is lying.</think>\n<answer>\n{}\n</answer>",
    "<|START_THINKING|>Jo is lying.<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>Jo is lying.<|end|><|channel|>final<|message|>{}<|return|>",
    "analysisJo is lying.assistantfinal{}",
    "<|channel>thought\nJo is lying.<channel|>{}",
]


@pytest.fixture
def chat(vocion, fake_model, monkeypatch):
    """What `vocion chat` prints, when the model's text arrives one character at a time."""
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    vocion.write("agents/ask.yaml", "slug: ask\nname: Ask\nsystemPrompt: Be brief.\n")

    def chat(text, question="Hello", finish="stop", code=0):
        fake_model.script = lambda _: Reply(pieces=list(text), finish=finish)
        return vocion("chat", "ask", "-m", question, code=code).stdout.strip()

    return chat


@pytest.mark.parametrize("form", REASONED)
def test_chat_prints_only_the_answer(chat, form):
    answer = "Hi Jo, it left today."
    assert chat(form.format(answer)) == answer
    assert chat(form.format(answer)) == answer  # Now that it is known how this model reasons.


@pytest.mark.parametrize(
    ("reasoning", "answer"),
    [
        ('Jo says "it is late"</think>', '"Late" is right.'),
        ("Jo means order `4821.</think>", "Order `4821` has left."),
        ("A draft:\n```\nHi Jo\n</think>\n", "Run this:\n```\nreset\n```\nThen save."),
    ],
)
def test_stray_marks_do_not_hide_the_end_of_reasoning(vocion, chat, reasoning, answer):
    chat(reasoning + answer)
    assert vocion.json("chat", "ask", "-m", "Hello")["answer"] == answer


def test_reasoning_between_two_sentences_is_removed(vocion, chat):
    chat("Hi Jo. [THINK] jo is lying. [/THINK]It has left.")
    assert vocion.json("chat", "ask", "-m", "Hello")["answer"] == "Hi Jo. It has left."


@pytest.mark.parametrize("form", [REASONED[0], REASONED[3]])
def test_a_draft_and_its_summary_hold_no_reasoning(vocion, fake_model, monkeypatch, form):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    fake_model.script = lambda asked: None if asked.schema else form.format("It is late.")
    [waiting] = take(vocion, mail())
    review = vocion.json("reviews", "show", waiting["id"])
    assert review["summary"] == "It is late." and review["body"].startswith("It is late.")
    assert "lying" not in str(review)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Hello", "I think so. [Think] of it as a loan, where 1 < 2."),
        ("Hello", "Remove the </think> tag, and the [THINK] one."),
        ("Hello", 'It ends with `</think>`\nor with "[/THINK]"\nand nothing else.'),
        ("Hello", "Like this:\n```\n<think>\nplan\n</think>\n```\nThen save."),
        ("What is <think>?", "Write <think>Your plan</think> First, then save."),
        ("Why do I see </think> here?", "Your template ends with </think>\n\nRemove it."),
    ],
)
def test_text_about_the_markers_is_kept(chat, question, text):
    chat("Hello.")  # From now on it streams.
    assert chat(text, question) == text


@pytest.mark.parametrize(
    ("text", "finish"), [("Jo is lying, so", "length"), ("[THINK]Jo is lying, so", "stop")]
)
def test_reasoning_that_never_ends_is_an_error(chat, text, finish):
    assert chat(text, finish=finish, code=1) == ""


def test_a_model_streams_once_it_has_answered_plainly(chat):
    chat("Hello.")
    assert chat("It left on", finish="length", code=1) == "It left on"


def test_a_model_that_has_reasoned_unannounced_is_not_trusted_again(chat):
    chat("Hm.</think>Hello.")
    chat("Hello.")
    assert chat("Jo is lying.</think>Hello.") == "Hello."
