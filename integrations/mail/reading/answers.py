"""Answers typed into the quoted mail itself, as Outlook invites. Only the mail that was sent can reveal them."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from integrations.mail.reading.folding import joined
from integrations.mail.reading.headings import attribution_at, heading_at
from integrations.mail.reading.letter import Letter
from integrations.mail.reading.lines import Line, lines_of

# What clients add to a quote on their own: links' targets, pictures' names and lists' numbers.
_ADDED = re.compile(r"(?:https?://|mailto:|tel:|www\.)\S+|\[(?:cid|image):[^\]]{0,200}\]|^\d+[.)]")
# Comparing takes the square of this.
_MOST_WORDS = 1000
_MOST_LINES = 500
# The share of the sent words that its copy has.
_SAME_MAIL = 0.8


def with_answers(letter: Letter, sent: str, signature: str = "") -> Letter:
    """If words were put into the folded copy of `sent`, or between it and its signature, that copy joins the text."""
    lines = lines_of(letter.folded)
    ours = [word for line in sent.split("\n", _MOST_LINES) for word in _words(Line.of(line))][:_MOST_WORDS]
    quote = _newest_quote(lines)
    places = [(index, word) for index in quote for word in _words(lines[index])][: 2 * _MOST_WORDS]
    enough = _SAME_MAIL * len(ours)
    if len(places) < enough:
        return letter
    blocks = SequenceMatcher(None, ours, [word for _, word in places]).get_matching_blocks()[:-1]
    matched = sum(block.size for block in blocks)
    if not blocks or matched < enough:
        return letter
    first, last = blocks[0].b, blocks[-1].b + blocks[-1].size - 1
    start, end = places[first][0], _end_of_answers(lines, range(places[last][0] + 1, quote.stop), signature)
    if last - first + 1 == matched and (last + 1 == len(places) or places[last + 1][0] >= end):
        return letter
    copy = "\n".join(line.raw for line in lines[start:end])
    return replace(letter, text=f"{letter.text}\n\n{copy}".lstrip("\n"), folded=joined(lines[:start] + lines[end:]))


def _end_of_answers(lines: list[Line], below: range, signature: str) -> int:
    """Without the signature there is no telling an answer from a server's footer."""
    signed = _words(Line.of(signature))
    stop = next((index for index in below if signed and _words(lines[index])[: len(signed)] == signed), below.start)
    return max((index + 1 for index in range(below.start, stop) if _words(lines[index])), default=below.start)


def _newest_quote(lines: list[Line]) -> range:
    """From the first heading to the second."""
    start, most = 0, min(len(lines), _MOST_LINES)
    for index in range(most):
        if index >= start:
            heading = heading_at(lines, index)
            if end := heading.end if heading.is_whole else attribution_at(lines, index):
                if start:
                    return range(start, index)
                start = end
    return range(start, most)


def _words(line: Line) -> list[str]:
    return re.findall(r"[^\W_]+", _ADDED.sub(" ", line.raw.lstrip("> \t")[:20_000]).lower())
