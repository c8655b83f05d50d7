"""Showing where a text matches, as pieces of plain text. Whoever draws them escapes them."""

from collections.abc import Iterator
from typing import NamedTuple

from tickets.search import terms
from tickets.search.folding import Folded
from tickets.search.terms import LETTER, UNSPACED_RUN, Term, Word

_BEFORE, _SNIPPET = 24, 160
# Of one term. A snippet has no room for more.
_MOST_PLACES = 128


class Piece(NamedTuple):
    text: str
    is_match: bool = False


Pieces = tuple[Piece, ...]

_CUT = (Piece("…"),)


def marked(text: str, words: list[Word]) -> Pieces:
    """The whole text."""
    if spans := _spans(text, words):
        return _pieces(text, spans, 0, len(text))
    return (Piece(text),) if text else ()


def marked_phone(phone: str, words: list[Word]) -> Pieces:
    asked = (term.text[1:] for word in words for term in word if term.text[0] == "+")
    is_asked_for = any(digits in terms.digits_of(phone) for digits in asked)
    return (Piece(phone, True),) if is_asked_for else marked(phone, words)


def snippet(text: str, words: list[Word]) -> Pieces:
    """One line, from a little before the place where most of the words are close together."""
    text = " ".join(text.split())
    if not (spans := _spans(text, words)):
        return ()

    def words_near(index: int) -> int:
        reach = spans[index][0] + _SNIPPET // 4
        return len({word for start, _end, word in spans[index : index + 20] if start < reach})

    first = spans[max(range(len(spans)), key=words_near)][0]
    # Such characters are twice as wide.
    start = max(0, first - (_BEFORE // 3 if UNSPACED_RUN.match(text, first) else _BEFORE))
    if start and (space := text.find(" ", start - 1, first)) >= 0:
        start = space + 1
    end = min(len(text), start + _SNIPPET)
    return _CUT * (start > 0) + _pieces(text, spans, start, end) + _CUT * (end < len(text))


def has_match(pieces: Pieces) -> bool:
    return any(piece.is_match for piece in pieces)


def _spans(text: str, words: list[Word]) -> list[tuple[int, int, int]]:
    """Each match's start and end, and which word it is."""
    folded = Folded(text)
    spans = [
        (*folded.original_span(start, start + len(term.text)), index)
        for index, word in enumerate(words)
        for term in word
        if term.text in folded.text
        for start in _places(term, folded.text)
    ]
    return sorted(spans)


def _places(term: Term, text: str) -> Iterator[int]:
    is_word = bool(LETTER.match(term.text))
    is_whole = not (term.is_prefix or UNSPACED_RUN.match(term.text) or len(term.text) == terms.LONGEST)
    start, count = -1, 0
    while count < _MOST_PLACES and (start := text.find(term.text, start + 1)) >= 0:
        if is_word and start and LETTER.match(text, start - 1):
            continue
        if not (is_whole and LETTER.match(text, start + len(term.text))):
            count += 1
            yield start


def _pieces(text: str, spans: list[tuple[int, int, int]], start: int, end: int) -> Pieces:
    joined: list[list[int]] = []
    for first, last, _word in spans:
        first, last = max(first, start), min(last, end)
        if first >= last:
            continue
        if joined and first <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], last)
        else:
            joined.append([first, last])
    pieces = []
    for first, last in joined:
        pieces += [Piece(text[start:first]), Piece(text[first:last], True)]
        start = last
    return tuple(piece for piece in [*pieces, Piece(text[start:end])] if piece.text)
