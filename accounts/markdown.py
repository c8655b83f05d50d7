"""What every Markdown parser here needs."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph


def keep_deep_text(parser: MarkdownIt) -> None:
    """At its limit on nesting the parser drops the rest of the text, so what lies near that limit stays as typed."""

    def as_typed(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        # A list takes two levels.
        return state.level + 2 >= parser.options["maxNesting"] and paragraph(state, start, end, silent)

    parser.block.ruler.before("blockquote", "deep_text", as_typed)
