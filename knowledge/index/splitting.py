"""Cutting Markdown into passages that can be read alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from accounts.markdown import new_parser

SIZE = 1500

_parser = new_parser("commonmark").enable("table").disable("inline")
# Where a long block may be cut, best first: list items, lines, sentences, words.
_SEAMS = [re.compile(each) for each in (r"\n(?=(?:[-*+]|\d+[.)]) )", r"\n", r"[.!?…]\s|[。！？]", r"\s")]


@dataclass(frozen=True)
class Passage:
    headings: tuple[str, ...]
    text: str


def split(markdown: str, size: int = SIZE) -> list[Passage]:
    """No passage crosses a heading, and a block is cut only if it is too long by itself."""
    passages = []
    for headings, blocks in _sections(markdown, size):
        texts: list[str] = []
        for block in blocks:
            if texts and len(texts[-1]) + 2 + len(block) <= size:
                texts[-1] += f"\n\n{block}"
            else:
                texts.append(block)
        passages += [Passage(headings, text) for text in texts or [""]]
    return passages


def _sections(markdown: str, size: int) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    lines, tokens = markdown.split("\n"), _parser.parse(markdown)
    above: dict[str, str] = {}
    blocks: list[str] = []
    for place, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type == "heading_open":
            # A heading with nothing under it is kept too, unless the next one carries it along.
            if blocks or any(tag >= token.tag for tag in above):
                yield tuple(above.values()), blocks
            above = {tag: title for tag, title in above.items() if tag < token.tag}
            heading, blocks = " ".join(tokens[place + 1].content.split()), []
            above[token.tag] = heading[:200]
            if len(heading) > 200:
                blocks += _cut(heading, size)
        else:
            blocks += _pieces(token.type, token.markup, lines[slice(*token.map)], size)
    if blocks or above:
        yield tuple(above.values()), blocks


def _pieces(kind: str, markup: str, lines: list[str], size: int) -> list[str]:
    """Each piece of a table repeats its header, and each piece of code its fence."""
    whole, before, after = "\n".join(lines).rstrip(), "", ""
    if len(whole) > size and kind == "table_open":
        before, lines = "\n".join(lines[:2]) + "\n", lines[2:]
    elif len(whole) > size and kind == "fence":
        closed = lines[-1].strip().startswith(markup)
        before, after, lines = f"{lines[0]}\n", f"\n{markup}", lines[1 : -1 if closed else None]
    if not 0 < len(before + after) < size / 2:
        return _cut(whole, size)
    return [before + piece + after for piece in _cut("\n".join(lines), size - len(before + after))]


def _cut(text: str, size: int) -> list[str]:
    pieces, start = [], 0
    while (left := len(text) - start) > size:
        # Even pieces, so that the last is no scrap.
        even = left // -(-left // size)
        window = text[start : start + size]
        seams = ([found.end() for found in seam.finditer(window, even // 2)] for seam in _SEAMS)
        end = min(next(filter(None, seams), [size]), key=lambda end: abs(end - even))
        pieces.append(window[:end])
        start += end
    return [piece.rstrip().lstrip("\n") for piece in [*pieces, text[start:]] if piece.strip()]
