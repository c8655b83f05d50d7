"""A body's lines, each with its depth of quoting."""

import re
from dataclasses import dataclass

from integrations.mail.reading import limits, phrases
from integrations.mail.reading.attributions import is_attribution, is_stamp

# Nothing that a client adds is longer, and the patterns are only safe on short lines.
_LONGEST = 600
_UNSEEN = " \u200b\u200e\u200f\u202a\u202b\u202c\u2063"
_MARKS = re.compile(r" {0,3}(?:> {0,2})++")
_RULE = re.compile(r"[-_=—*]{4,}")
_BANNER = re.compile(r"(?<!-)-{4,12} ?[^\W\d][\w '’]{5,40}-{4,12}")
_GLUED_LABEL = re.compile(r"(?=(?:From|To|Cc|Sent|Date|Subject|De|Para|CC|Enviado|Fecha|Asunto): )")
_GLUED_ATTRIBUTION = re.compile(r"(?:On|El|Em|Le|Am|Il|Op) (?:[^\W\d]{2,10}\.?,? ){0,2}\d")
_GLUED_QUOTE = re.compile(r"(.{20,300}?:)\s{2,}(?=\S)")


@dataclass(frozen=True)
class Line:
    raw: str
    depth: int
    # Without the quote marks, and with single spaces.
    words: str

    @classmethod
    def of(cls, raw: str) -> "Line":
        # An mbox escapes "From " with the same mark that quotes use.
        marks = None if raw.startswith(">From ") else _MARKS.match(raw)
        words = " ".join(raw[marks.end() if marks else 0 :].replace("&nbsp;", " ").split())[:_LONGEST]
        return cls(raw, marks[0].count(">") if marks else 0, words.strip(_UNSEEN))

    @property
    def is_rule(self) -> bool:
        return bool(_RULE.fullmatch(self.words))


def lines_of(body: str) -> list[Line]:
    """The last holds all that is past the limit."""
    return [Line.of(piece) for raw in body.split("\n", limits.FOLDED_LINES) for piece in _unglued(raw)]


def _unglued(raw: str) -> list[str]:
    """Yahoo and some phones leave out the line breaks around what they add."""
    if raw.startswith(">"):
        return [raw]
    banner = _BANNER.search(raw)
    if banner and (phrases.ORIGINAL.match(banner[0]) or phrases.FORWARDED.match(banner[0])):
        pieces = [raw[: banner.start()], banner[0], *_GLUED_LABEL.split(raw[banner.end() :], maxsplit=6)]
        return [piece for piece in pieces if piece.strip()] if raw.strip(" -") != banner[0].strip(" -") else [raw]
    if raw.rstrip().endswith(":") and (starts := list(_GLUED_ATTRIBUTION.finditer(raw, max(0, len(raw) - 300)))):
        before, rest = raw[: starts[-1].start()], raw[starts[-1].start() :]
        if before.strip(" ->") and is_attribution(rest.strip(), ruled=False):
            return [before, rest]
    if (glued := _GLUED_QUOTE.match(raw)) and is_stamp(glued[1]) and is_attribution(glued[1].strip(), ruled=False):
        return [glued[1], raw[glued.end() :]]
    return [raw]


def following(lines: list[Line], index: int) -> int:
    """The next line with words, from `index`; or the end."""
    while index < len(lines) and not lines[index].words:
        index += 1
    return index
