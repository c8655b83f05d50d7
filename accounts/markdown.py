"""Making Markdown parsers that pass no HTML and lose no text."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph


def new_parser(preset: str, **options: bool) -> MarkdownIt:
    parser = MarkdownIt(preset, {**options, "html": False})
    parser.block.ruler.before("blockquote", "deep_text", _deep_text)
    return parser


def _deep_text(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """At its limit on nesting the parser drops the rest of the text, so what lies near that limit stays as typed."""
    # A list takes two levels.
    return state.level + 2 >= state.md.options["maxNesting"] and paragraph(state, start, end, silent)
