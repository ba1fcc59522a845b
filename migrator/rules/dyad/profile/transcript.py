"""Makes a recorded snapshot and a Playwright baseline comparable, where their forms differ."""

import re
from collections.abc import Iterator

from migrator.rules.dyad.checkout import PNPM_WORKSPACE

_WORKSPACE_BLOCK = re.compile(
    rf"(?:\A|\n\n)=== {re.escape(PNPM_WORKSPACE)} ===\n.*?(?=\n\n=== |\Z)", re.DOTALL
)
_ROW = re.compile(r"^=== (user|assistant)(?: \((.*)\))? ===$", re.MULTILINE)
# A tag renders as a card. One that the stream left open runs to the end of the message.
_CARD = re.compile(r"<(dyad-[\w-]+|think)\b(?:[^>\"]|\"[^\"]*\")*?(?:/>|>.*?(?:</\1>|\Z))", re.DOTALL)
_MARKUP = re.compile(r"^\s*(?:[-*+]|\d+\.|#+|>+|```\w*)(?:\s+|$)|[*_`\\]", re.MULTILINE)
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_PROSE_ROLES = ("paragraph", "list", "heading", "blockquote")
_CANCELLED = "[Response cancelled by user]"


def comparable_files(baseline: str, snapshot: str) -> tuple[str, str]:
    return _WORKSPACE_BLOCK.sub("", baseline).lstrip("\n"), _WORKSPACE_BLOCK.sub("", snapshot).lstrip("\n")


def comparable_messages(baseline: str, snapshot: str) -> tuple[str, str]:
    """Reduces both texts to their prose and markers, in order. Paragraph breaks are not compared."""
    expected, actual = list(_aria_lines(baseline)), list(_row_lines(snapshot))
    if "".join("".join(expected).split()) == "".join("".join(actual).split()):
        actual = expected
    return "\n".join(expected) + "\n", "\n".join(actual) + "\n"


def _prose(markdown: str) -> str:
    bare = _MARKUP.sub("", _LINK.sub(r"\1", markdown)).replace("@app:", "@")
    return " ".join(re.sub(r"\[\[dyad-dump-path=[^\]]*\]\]", "[[dyad-dump-path]]", bare).split())


def _row_lines(transcript: str) -> Iterator[str]:
    parts = _ROW.split(transcript)
    for states, content in zip(parts[2::3], parts[3::3], strict=True):
        shown = _CARD.sub("\n\n", content).replace(_CANCELLED, "")
        yield from filter(None, map(_prose, shown.split("\n\n")))
        if "rejected" in (states or ""):
            yield "(rejected)"
        if version := re.search(r"version (\d+|\*)", states or ""):
            yield f"(version {version[1]})"


def _aria_lines(baseline: str) -> Iterator[str]:
    import yaml

    try:
        entries = yaml.load(baseline, yaml.BaseLoader)
    except yaml.YAMLError as error:
        yield f"(the baseline is not valid YAML: {error})"
        return
    for entry in entries if isinstance(entries, list) else ():
        role, content = next(iter(entry.items())) if isinstance(entry, dict) else (str(entry), "")
        if role.split(" ")[0] in _PROSE_ROLES:
            yield from filter(None, [_prose(_aria_text(entry))])
        elif role == "text":
            if re.search(r"(?:^|\s)Rejected\b", str(content)):
                yield "(rejected)"
            if version := re.search(r"\bVersion (\d+|\*):", str(content)):
                yield f"(version {version[1]})"


def _aria_text(entry: object) -> str:
    """The words in an aria node: its name, or else its text or children."""
    if isinstance(entry, list):
        return " ".join(map(_aria_text, entry))
    role, content = next(iter(entry.items())) if isinstance(entry, dict) else (str(entry), "")
    if role.startswith("/"):
        return ""
    name = re.search(r'"(.*)"', role)
    return name[1] if name else content if isinstance(content, str) else _aria_text(content)
