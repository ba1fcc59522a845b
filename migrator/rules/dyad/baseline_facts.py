"""What a Playwright baseline says of the model, the context and the app's files, for a test to assert."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from migrator.rules.dyad.checkout import PNPM_WORKSPACE

_FILE_PATH = re.compile(r'<dyad-file path=\\?"([^"\\]+)')
_FILE_HEADING = re.compile(r"(?:\A|\n\n)=== (.+) ===\n")
# Playwright's snapshot of the app's files omits `_UNLISTED`, and rewrites `_REWRITTEN`.
_UNLISTED = {".DS_Store", ".git", ".gitattributes", "node_modules", "package-lock.json", "pnpm-lock.yaml"}
_REWRITTEN = {"package.json", PNPM_WORKSPACE}
_PLACEHOLDER = re.compile(r"\[\[\w*[aA]ppName\]\]|^\[binary hash=")
_LONGEST_QUOTE = 100


@dataclass(frozen=True)
class ModelRequest:
    model: str = ""
    has_tools: bool = False
    # The files that reached the context, in the order of `serverDump(...).files`.
    files: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Changes:
    # For each file that was added or changed, a line that is new in it. Empty if none can be quoted.
    written: dict[str, str]
    absent: list[str]


def text_of(file: Path) -> str | None:
    """Decoded as Playwright would, with plain line ends. None for a file that cannot be read."""
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return None


def read_dump(baseline: str, *, is_request: bool) -> ModelRequest | None:
    """None for a malformed request. `--verify` then shows how the baseline differs."""
    files = _FILE_PATH.findall(baseline)
    if not is_request:
        return ModelRequest(files=files)
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        body = json.loads(baseline)["body"]
        engine = body.get("dyad_options", {})
        lists = [
            engine.get("files", []),
            engine.get("versioned_files", {}).get("fileReferences", []),
            *(app.get("files", []) for app in engine.get("mentioned_apps", [])),
        ]
        files += [file["path"] for each in lists for file in each]
        return ModelRequest(body.get("model", ""), bool(body.get("tools")), files)
    return None


def read_app_files(baseline: str, fixture: Path, only: list[str] | None) -> Changes:
    """How the files in the baseline differ from those in the folder that the app was copied from."""
    parts = _FILE_HEADING.split(baseline)
    listed = dict(zip(parts[1::2], parts[2::2], strict=True))
    written = {}
    for path, content in listed.items():
        if path.rpartition("/")[2] in _REWRITTEN or _PLACEHOLDER.search(path):
            continue
        before = text_of(fixture / path)
        old_lines = {line.strip() for line in (before or "").split("\n")}
        # Creating an app adds a line to .gitignore, which no turn wrote.
        lines = () if path == ".gitignore" else (line.strip() for line in content.split("\n"))
        quote = next((line for line in lines if line not in old_lines and _can_quote(line)), "")
        if quote or before is None:
            written[path] = quote
    expected = _files_in(fixture) if only is None else [path.replace("\\", "/") for path in only]
    absent = [path for path in expected if path not in listed and _UNLISTED.isdisjoint(path.split("/"))]
    return Changes(written, absent)


def _can_quote(line: str) -> bool:
    is_plain = not _PLACEHOLDER.search(line) and line.isprintable() and "\ufffd" not in line
    return is_plain and len(line) <= _LONGEST_QUOTE and any(map(str.isalnum, line))


def _files_in(root: Path) -> list[str]:
    found: list[str] = []
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in _UNLISTED]
        paths = (Path(folder, name) for name in files)
        found += (path.relative_to(root).as_posix() for path in paths if not path.is_symlink())
    return sorted(found)
