"""Changes to litellm, where it would hide what a server sent. Its version is pinned for these."""

from typing import Any

from engine.models.llm.server_errors import ErrorInBody

FINISHED = ("stop", "stop_sequence", "end_turn", "end", "eos", "eos_token", "complete", "completed")


class FinishReasons(dict[str, str]):
    """litellm calls failures such as MALFORMED_RESPONSE "stop", and any reason unknown to it."""

    def get(self, reason: str, default: object = None) -> str:
        return "stop" if is_finished(reason) else super().get(reason, reason)


def is_finished(reason: str | None) -> bool:
    return not reason or reason.lower() in FINISHED


def apply() -> None:
    from litellm.litellm_core_utils import core_helpers
    from litellm.llms.ollama.chat.transformation import OllamaChatCompletionResponseIterator

    helpers: Any = core_helpers
    helpers._FINISH_REASON_MAP = FinishReasons(
        {sent: meant for sent, meant in helpers._FINISH_REASON_MAP.items() if meant != "stop"}
    )

    ollama: Any = OllamaChatCompletionResponseIterator
    parse = ollama.chunk_parser

    def parse_keeping_tags(self: Any, chunk: Any) -> Any:
        """litellm removes <think> and </think>, but leaves the words between them in the text."""
        if "error" in chunk:
            raise ErrorInBody(chunk)
        parsed = parse(self, chunk)
        delta, message = parsed.choices[0].delta, chunk["message"]
        delta.content, delta.reasoning_content = message.get("content"), message.get("thinking")
        return parsed

    ollama.chunk_parser = parse_keeping_tags
