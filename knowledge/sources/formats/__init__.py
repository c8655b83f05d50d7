"""Documents as Markdown. These run in a process of their own, without Django: see `knowledge.sources.reader`."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

_BY_EXTENSION = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
    ".html": "html",
    ".htm": "html",
    ".pdf": "pdf",
    ".docx": "docx",
}
EXTENSIONS = list(_BY_EXTENSION)

BY_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/plain": "text",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}

SITEMAP_INDEX = "index"


class Unreadable(Exception):
    """Its message is the cause, for a member to read."""


@dataclass
class Document:
    title: str = ""
    body: str = ""
    # As the document declares it, if it does.
    language: str = ""
    # What could not be read of it, for a member.
    loss: str = ""
    # The rest matter to a crawl alone.
    links: list[str] = field(default_factory=list)
    robots: str = ""


def kind_of(name: str) -> str:
    return _BY_EXTENSION.get(PurePosixPath(name).suffix.lower(), "")
