"""Whether words are a client's "On Monday, Ana wrote:", and not the writer's own."""

import re

from integrations.mail.reading import phrases

TIME = re.compile(r"\d[:.h]\d\d\b|\d[時时]")
DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.-]\d\d?[/.-]\d")
ADDRESS = re.compile(r"\w@[\w-]+\.\w")


def is_attribution(words: str, *, ruled: bool) -> bool:
    colon = words.endswith((":", "："))
    if len(words) > 400 or not (colon or ruled or words.endswith(("...", ">", "wrote"))):
        return False
    dated, addressed = DATE.search(words), ADDRESS.search(words)
    if verbs := list(phrases.WROTE.finditer(words)):
        after = words[verbs[-1].end() :].strip(" :.")
        if phrases.WROTE_LAST.fullmatch(verbs[-1][0]) and after and not (addressed and after[0].isupper()):
            return False
        return bool(dated or addressed or (colon and len(words.split()) <= 8 and ". " not in words) or ruled)
    if colon and addressed and phrases.QUOTING.match(words):
        return True
    # Gmail in several languages has no verb: the date, the name and the address.
    ends = words.rstrip(":： ").endswith(">")
    return bool(dated and addressed and ends and (words[0].isdigit() or (colon and TIME.search(words))))


def is_stamp(words: str) -> bool:
    return bool(DATE.search(words) and TIME.search(words) and ADDRESS.search(words))


def may_wrap(start: str, rest: str) -> bool:
    if phrases.ON.match(rest) and DATE.search(rest) and ADDRESS.search(rest):
        return False
    # A name may end in a full stop, as "S.A." does.
    if rest.startswith("<") and ADDRESS.search(rest) and phrases.ON.match(start) and DATE.search(start):
        return True
    # Where the name comes first.
    if start.endswith("<") or (ADDRESS.search(start) and (phrases.WROTE.search(start) or phrases.WROTE.match(rest))):
        return True
    ended = start.endswith((".", "?", "!")) and not start.endswith("m.")
    another = phrases.ON.match(rest) and DATE.search(rest)
    return bool(phrases.ON.match(start.lstrip("- ")) and DATE.search(start) and not ended and not another)
