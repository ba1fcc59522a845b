"""Users' text in GitHub Markdown, where it must not become markup, a mention or a link."""

import re
from collections.abc import Iterable, Sequence

from migrator.wording import inert, one_line

# GitHub finds mentions, references, links and emoji after it has read the escapes; only code is exempt.
_LINKED = re.compile(r"@|#\w|://|www\.|\bGH-\d|:[\w+-]+:|\b[0-9a-f]{7,40}\b", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>~&$!#]|^[-+=]|(?<=\d)[.)](?= |$)")
_SPAN_OR_WORD = re.compile(r"`([^`]+)`|(\S+)")


def code(text: str) -> str:
    text = one_line(text) or " "
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def prose(text: str) -> str:
    """One of our sentences, which may quote users' text. Its `code spans` stay code."""
    pieces: list[str] = []
    end = 0
    text = one_line(text).strip()
    for match in _SPAN_OR_WORD.finditer(text):
        span, word = match.groups()
        piece = code(span or word) if span or _LINKED.search(word) else _PUNCTUATION.sub(r"\\\g<0>", word)
        # Backticks that touch would be read as one longer delimiter.
        touching = match.start() == end and pieces and piece.startswith("`")
        pieces.append((" " if touching else text[end : match.start()]) + piece)
        end = match.end()
    return "".join(pieces)


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{inert(text).rstrip()}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Cells are Markdown already. Empty without rows."""
    body = [_row(row) for row in rows]
    return "\n".join([_row(header), _row(["---"] * len(header)), *body]) if body else ""


def _row(cells: Sequence[object]) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
