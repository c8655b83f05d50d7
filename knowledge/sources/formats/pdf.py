"""A PDF's text. It marks neither headings nor paragraphs, so they are told from the size and spacing of lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2

from accounts.phrases import phrase
from knowledge.sources.formats import Document, Unreadable, plain

_MOST_PAGES = 1000
_PAGES_NAMED = 20
_SHORT_LINE = 30
_LIST_ITEM = re.compile(r"[•◦▪●‣\uf0b7]|(-|\d{1,2}[.)])\s")


@dataclass
class _Line:
    text: str
    height: float
    bottom: float


def convert(content: bytes) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable(phrase("It is protected by a password. Save a copy without one.")) from error
        raise
    if len(pdf) > _MOST_PAGES:
        raise Unreadable(
            phrase(
                "It has %(count)s pages; the limit is %(most)s. Split it into parts.",
                count=f"{len(pdf):,}",
                most=f"{_MOST_PAGES:,}",
            )
        )
    pages = [list(_lines(page)) for page in pdf]
    # A scanner may add a stamp or a cover sheet, in real text.
    wordless = [index for index, page in enumerate(pages) if all(len(line.text) <= 3 for line in page)]
    if len(wordless) >= len(pages) * 3 / 4:
        raise Unreadable(
            phrase("It is a scan: its pages are pictures, with no text. Run it through text recognition (OCR).")
        )
    scans = [index + 1 for index in wordless if any(pdf[index].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))]
    return Document(body=_as_markdown(_without_running_heads(pages)), loss=_left_out(scans) if scans else "")


def _left_out(scans: list[int]) -> str:
    return phrase(
        "Pages that are only pictures were left out: %(pages)s. "
        "If they are scans, run it through text recognition (OCR).",
        pages=", ".join(map(str, scans[:_PAGES_NAMED])) + ("…" if scans[_PAGES_NAMED:] else ""),
    )


def _lines(page: pypdfium2.PdfPage) -> Iterator[_Line]:
    text = page.get_textpage()
    position = 0
    for line in text.get_text_range().split("\r\n"):
        if words := line.strip():
            # The middle, since a line may start with a bullet in another font. PDFium counts in UTF-16.
            middle = line.index(words[len(words) // 2 :].lstrip())
            index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(text, position + _units(line[:middle]))
            _, bottom, _, top = text.get_charbox(max(index, 0), loose=True)
            # PDFium joins a word that was broken over two lines, and marks the place.
            yield _Line(re.sub("[\ufffe\x02]", "", words), round(top - bottom, 1), bottom)
        position += _units(line) + 2
    page.close()


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _without_running_heads(pages: list[list[_Line]]) -> list[_Line]:
    """Drop what stands at the top or foot of most pages, with nothing changed but its numbers."""

    def shape(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    def edges(page: list[_Line]) -> list[_Line]:
        return [min(page, key=lambda line: line.bottom), max(page, key=lambda line: line.bottom)] if page[2:] else []

    seen = Counter(shape(line) for page in pages for line in edges(page))
    running = {each for each, count in seen.items() if count >= max(3, len(pages) * 0.6)}
    return [line for page in pages for line in page if shape(line) not in running]


def _as_markdown(lines: list[_Line]) -> str:
    letters: Counter[float] = Counter()
    for line in lines:
        letters[line.height] += len(line.text)
    usual = letters.most_common(1)[0][0]
    larger = sorted((height for height in letters if height > usual * 1.14), reverse=True)

    blocks: list[list[_Line]] = []
    for line in lines:
        if blocks and _goes_on(blocks[-1][-1], line, is_large=line.height in larger):
            blocks[-1].append(line)
        else:
            blocks.append([line])

    def written(block: list[_Line]) -> str:
        words = plain.escaped(" ".join(line.text for line in block))
        is_heading = block[0].height in larger and len(words) < 200
        return f"{'#' * min(larger.index(block[0].height) + 1, 3)} {words}" if is_heading else words

    return "\n\n".join(map(written, blocks))


def _goes_on(before: _Line, line: _Line, *, is_large: bool) -> bool:
    if _LIST_ITEM.match(line.text) or abs(before.height - line.height) > line.height * 0.14:
        return False
    # A list's bullets may be drawn, and so be missing from its text.
    if not is_large and len(before.text) < _SHORT_LINE and line.text[0].isupper():
        return False
    # In a new column or on a new page, only the words can tell.
    is_next_line = 0 <= before.bottom - line.bottom < line.height * 1.45
    return is_next_line or (line.text[0].islower() and not before.text.endswith((".", "?", "!", ":")))
