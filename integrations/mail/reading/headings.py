"""Finding, among a body's lines, the headings that clients put above quoted and forwarded mail."""

import re
from dataclasses import dataclass

from integrations.mail.reading import phrases
from integrations.mail.reading.attributions import ADDRESS, DATE, TIME, is_attribution, is_stamp, may_wrap
from integrations.mail.reading.lines import Line

_LABELLED = re.compile(r"\*{0,2}([^\W\d][\w -]{0,20}?) ?\*{0,2}[:：]\*{0,2} ?(.*)")


@dataclass(frozen=True)
class Heading:
    """Outlook's From, Sent, To and Subject lines."""

    fields: dict[str, str]
    end: int

    @property
    def is_whole(self) -> bool:
        known = self.fields.keys() - {"other"}
        dated = "date" in known and any(map(str.isdigit, self.fields["date"]))
        # A form that asks "From, To, Date" about a journey has neither a subject nor an address.
        of_mail = "subject" in known or bool(ADDRESS.search(self.fields.get("from", "")))
        return "from" in known and of_mail and (dated or len(known) >= 3)


def heading_at(lines: list[Line], start: int) -> Heading:
    fields: dict[str, str] = {}
    end, meaning = start, ""
    for index in range(start, min(start + 20, len(lines))):
        words = lines[index].words
        found = _LABELLED.fullmatch(words)
        label = phrases.LABELS.get(found[1].lower(), "") if found else ""
        if found and label and (label == "other" or label not in fields):
            meaning, end = label, index + 1
            fields[label] = found[2]
        elif words and end == index and meaning in ("from", "to", "other") and ("@" in words or not fields[meaning]):
            fields[meaning] += f" {words}"
            end = index + 1
        elif words or not fields:
            break
    return Heading(fields, end)


def attribution_at(lines: list[Line], start: int) -> int:
    """Where "On Monday, Ana wrote:" ends, if it starts here; else 0. It may be wrapped over three lines."""
    words = ""
    for index in range(start, min(start + 3, len(lines))):
        line = lines[index]
        if not line.words or (words and not may_wrap(words, line.words)):
            break
        words = f"{words} {line.words}".strip()
        if is_attribution(words.strip("-_ "), ruled=words.startswith("--")):
            return index + 1
    return 0


def stamp_at(lines: list[Line], start: int) -> int:
    """As `attribution_at`, in any wording: a date, a time and an address. Only a marked quote below confirms it."""
    words = lines[start].words
    if ADDRESS.search(words) and not words.endswith(":") and start + 1 < len(lines):
        start += 1
        # The writer's own last line may hold an address too.
        words = "" if ADDRESS.search(lines[start].words) or "<" not in words else f"{words} {lines[start].words}"
    return start + 1 if words.endswith(":") and is_stamp(words) and not phrases.SPEECH.search(words) else 0


def starts_groupware_quote(lines: list[Line], start: int) -> bool:
    """GroupWise puts the sender and the time between arrows. Notes puts each label on a line of its own."""
    line = lines[start]
    if line.raw.startswith(">>> ") and line.words.endswith(" >>>"):
        return bool(DATE.search(line.words) and TIME.search(line.words))
    below = [one.words for one in lines[start + 1 : start + 16]] if line.words.endswith(">") else []
    labels = {phrases.LABELS.get(words.lower()) for words in below}
    return labels >= {"to", "subject"} and is_stamp(f"{line.words} {below[0]}")


def starts_forward(line: Line) -> bool:
    """The bare words could be somebody's own."""
    return bool(phrases.FORWARDED.match(line.words)) and not line.words[-1].isalpha()


def is_specific(attribution: list[Line]) -> bool:
    return any(DATE.search(line.words) or ADDRESS.search(line.words) for line in attribution)


def is_exact(attribution: list[Line]) -> bool:
    """A person who writes "On Monday you wrote:" gives neither the minute nor the address."""
    words = " ".join(line.words for line in attribution)
    return bool(DATE.search(words) and (TIME.search(words) or ADDRESS.search(words) or words.startswith("--")))
