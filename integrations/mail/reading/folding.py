"""Tells a body's new words from the mail that it quotes. When in doubt, words are kept."""

from dataclasses import dataclass, replace
from itertools import pairwise

from integrations.mail.reading import limits, phrases, signatures
from integrations.mail.reading.headings import (
    attribution_at,
    heading_at,
    is_exact,
    is_specific,
    stamp_at,
    starts_forward,
    starts_groupware_quote,
)
from integrations.mail.reading.lines import Line, following, lines_of

_LONG_QUOTE = 12
_WRAPPED_AT = range(72, 110)


@dataclass
class _Quote:
    start: int
    end: int
    attributed: bool
    # Without marks on its lines there is no telling where it ends, so it runs to the end.
    marked: bool = True


def fold(body: str, signature: str = "", *, is_reply: bool) -> tuple[str, str]:
    """The new text and the folded rest. Each line is in one or the other."""
    if body.count("\n") > limits.FOLDED_LINES:
        return body, ""
    lines = lines_of(body)
    quotes, forwarded = _quotes(lines)
    quotes = _mended(lines, quotes)
    starts, ends = [0, *(quote.end for quote in quotes)], [*(quote.start for quote in quotes), len(lines)]
    own = [range(start, end) for start, end in zip(starts, ends, strict=True)]
    folded = set() if forwarded else _signatures(lines, own, signature)
    said = [[lines[index].words for index in run if lines[index].words and index not in folded] for run in own]
    for quote in _unanswered(lines, quotes, said):
        # In a first message, a few marked lines are something that the writer pasted.
        if is_reply or quote.attributed or quote.end - quote.start > _LONG_QUOTE:
            folded.update(range(quote.start, quote.end))
    return (
        joined([line for index, line in enumerate(lines) if index not in folded]),
        joined([line for index, line in enumerate(lines) if index in folded]),
    )


def joined(lines: list[Line]) -> str:
    return "\n".join(line.raw if line.raw.strip() else "" for line in lines).lstrip("\n").rstrip()


def _quotes(lines: list[Line]) -> tuple[list[_Quote], bool]:
    """And whether a forward follows them, in which nothing is looked for."""
    quotes: list[_Quote] = []
    index = _unblank(lines, 0)
    while index < len(lines):
        if not lines[index].depth and starts_forward(lines[index]):
            return quotes, True
        if quote := _quote_at(lines, index):
            if quotes and _unblank(lines, quotes[-1].end) >= index:
                quotes[-1].end = quote.end
                quotes[-1].attributed |= quote.attributed
                quotes[-1].marked &= quote.marked
            else:
                quotes.append(quote)
        index = _unblank(lines, quote.end if quote else index + 1)
    return quotes, False


def _unblank(lines: list[Line], index: int) -> int:
    while index < len(lines) and not (lines[index].words or lines[index].depth):
        index += 1
    return index


def _quote_at(lines: list[Line], start: int) -> _Quote | None:
    if not lines[start].words:
        return _Quote(start, start + 1, attributed=False)
    first = following(lines, start + 1) if lines[start].is_rule else start
    if first == len(lines):
        return None
    line = lines[first]
    if starts_groupware_quote(lines, first):
        return _Quote(start, len(lines), attributed=True, marked=False)
    # BlackBerry's banner has no rule around it, so it counts only above a heading.
    heading = heading_at(lines, first + bool(phrases.ORIGINAL.match(f"--{line.words}--")))
    if phrases.ORIGINAL.match(line.words) or phrases.REPLY_ABOVE.match(line.words):
        end, certain = heading_at(lines, following(lines, first + 1)).end, True
    elif heading.is_whole:
        end, certain = heading.end, True
    else:
        end = attribution_at(lines, first)
        certain = bool(end) and is_exact(lines[first:end])
        end = end or stamp_at(lines, first)
    if line.depth:
        return _Quote(start, _end_of_marks(lines, first), attributed=bool(end))
    if end and (below := following(lines, end)) < len(lines) and lines[below].depth:
        return _Quote(start, _end_of_marks(lines, below), attributed=True)
    return _Quote(start, len(lines), attributed=True, marked=False) if certain else None


def _end_of_marks(lines: list[Line], index: int) -> int:
    while index < len(lines) and lines[index].depth:
        index += 1
    return index


def _mended(lines: list[Line], quotes: list[_Quote]) -> list[_Quote]:
    """A server that wraps long quoted lines leaves their ends without a mark, where they look like terse answers.

    They are taken for ends only if all of them could be, one breaks a sentence, and the reply is above.
    """
    gaps = [(lines[above.end - 1], lines[above.end : below.start]) for above, below in pairwise(quotes)]
    if not gaps or not all(len(gap) == 1 and _could_end(above, gap[0]) for above, gap in gaps):
        return quotes
    on_top = sum(len(line.words.split()) for line in lines[: quotes[0].start]) > 2
    broken = any(above.words[-1:].isalnum() for above, _ in gaps)
    return [replace(quotes[0], end=quotes[-1].end)] if on_top and broken else quotes


def _could_end(above: Line, line: Line) -> bool:
    width = len(above.raw) + 1 + len(line.words.partition(" ")[0])
    return width in _WRAPPED_AT and line.words[:1].islower() and not above.words.endswith(("?", ":"))


def _signatures(lines: list[Line], own: list[range], hint: str) -> set[int]:
    """One may end the first run of the writer's own lines, or the last, or the last that says something."""
    folded: set[int] = set()
    spoken = [run for run in own if any(lines[index].words for index in run)]
    for run in reversed(spoken):
        start = signatures.start(lines[run.start : run.stop], hint, alone=len(spoken) == 1 and len(own) == 1)
        folded.update(run[start:])
        if any(lines[index].words for index in run[:start]):
            break
    return folded


def _unanswered(lines: list[Line], quotes: list[_Quote], said: list[list[str]]) -> list[_Quote]:
    """`said` holds the writer's lines above each quote, and last those below them all."""
    last_said = max((number for number, run in enumerate(said) if run), default=-1)
    if last_said <= 0 and phrases.ANSWERS_BELOW.search("\n".join(said[0])):
        return []
    greeting = len(said[0]) == 1 and said[0][0].endswith(",") and not phrases.CLOSING.search(said[0][0])
    if last_said < 0 or (last_said == 0 and greeting):
        return [quote for quote in quotes if quote.marked]
    # "Yes" means nothing without its question, so quotes that are answered one by one stay.
    lone = len(quotes) == 1 and quotes[0].attributed
    quoted = lines[quotes[0].start : quotes[0].end] if lone else []
    # Without a date or an address, "Your colleague wrote:" may be the writer's own sentence.
    if len(quoted) > _LONG_QUOTE or ((not said[0] or greeting) and is_specific(quoted[:3])):
        return quotes
    return [
        quote
        for number, quote in enumerate(quotes)
        if number >= last_said and (quote.attributed or not _introduces(said[number]))
    ]


def _introduces(above: list[str]) -> bool:
    """As in "I get this error:"."""
    return bool(above) and above[-1].endswith(":")
