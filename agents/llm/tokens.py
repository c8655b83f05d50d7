"""Counting tokens roughly, with no tokenizer to download."""

from collections.abc import Iterable
from typing import Any

_BYTES_PER_TOKEN = 4


def in_text(text: str) -> int:
    """By bytes, which stays near the truth for Chinese or Arabic, where a count of characters does not."""
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN


def estimate(messages: Iterable[Any]) -> int:
    return sum(4 + in_text(f"{message.content}{getattr(message, 'tool_calls', '')}") for message in messages)


def at_most(estimated: int) -> int:
    """One for each byte, which digits and rare characters come near. A cap must hold whatever a visitor types."""
    return estimated * _BYTES_PER_TOKEN
