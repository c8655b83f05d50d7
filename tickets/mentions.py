"""A note mentions a member with @ and their name or address. In code, in a link or after a backslash it does not."""

from collections import Counter
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from accounts.markdown import new_parser
from accounts.models import Member

# Past this, parsing could hold a page up, and the text is a pasted log in any case.
MOST_MARKDOWN = 40_000


def handles() -> dict[str, Member]:
    """What follows the @ for each member: their address if they have no name of their own."""
    everyone = list(Member.objects.select_related("user").filter(user__is_active=True).order_by("user__name", "pk"))
    bearers = Counter(str(member).casefold() for member in everyone)
    return {str(each) if bearers[str(each).casefold()] == 1 else each.user.email: each for each in everyone}


def found_in(body: str) -> dict[str, str]:
    """Each handle that a note mentions, with its member's id. A note's event keeps this as `mentions`."""
    if "@" not in body:
        return {}
    known = handles()
    blocks = _parser.parse(body[:MOST_MARKDOWN], environment(list(known)))
    named = [token.info for block in blocks for token in block.children or () if token.type == "mention"]
    return {handle: str(known[handle].id) for handle in named}


def environment(known: list[str]) -> dict[str, Any]:
    """The longest is tried first, so that Ana García is not taken for Ana."""
    return {"handles": sorted(known, key=len, reverse=True)}


def plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.push("mention", _mention)


def _mention(state: StateInline, silent: bool) -> bool:
    text, start = state.src, state.pos + 1
    if text[state.pos] != "@" or state.linkLevel or (state.pos and text[state.pos - 1].isalnum()):
        return False
    for handle in state.env.get("handles", ()):
        end = start + len(handle)
        if (
            end <= state.posMax
            and text[start:end].casefold() == handle.casefold()
            and not text[end : end + 1].isalnum()
        ):
            if not silent:
                state.push("mention", "", 0).info = handle
            state.pos = end
            return True
    return False


_parser = new_parser("gfm-like").disable(["image", "reference"]).use(plugin)
