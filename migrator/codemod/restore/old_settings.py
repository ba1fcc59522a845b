"""What an earlier set-up left besides the tests: its settings, and the places that name its files."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path

from migrator.model import OutputFile
from migrator.project import toml_validation
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.files import is_oversized, plain, read_exactly, saved_like
from migrator.project.git import Git
from migrator.project.packages import LOCK_FILES, dependencies, shown_command
from migrator.runtime import package
from migrator.wording import place

_KEPT_KEYS = ("playwright_command", "protected")
# These keys only described the generated files, so dropping them needs no notice.
_LAYOUT_KEYS = ("version", "profile", "output_dir", "support_dir")
_BY_PLAYWRIGHT = "Playwright's `webServer` starts the app, so set the value there if the app needs it"
_IN_THEIR_PLACE = {
    **dict.fromkeys(("env", "mode", "vite_config", "server_plugins"), _BY_PLAYWRIGHT),
    "backends": "a page reaches what it would reach in the browser",
    "base_url": "set `baseURL` in the Playwright config",
    "playwright_project": "pass `--project` to Playwright",
    "dom": "tests get only Playwright's fixtures and your own",
}
_OR_THE_SPECS = "remove the reference, or name the specs"
# What earlier releases added to a project, or asked it to add.
_PEERS = "vitest happy-dom jsdom fake-indexeddb ivya @mswjs/interceptors css-tree mrmime tough-cookie"


def settings(project: Project) -> tuple[list[OutputFile], list[str]]:
    """migrate.toml with only the keys that still apply, and a notice for each of the others."""
    if not project.has(CONFIG_NAME):
        return [], []
    saved = read_exactly(project.root / CONFIG_NAME)
    source = plain(saved)
    data, notices = tomllib.loads(source), []
    for key, value in data.items():
        names = [(key, inner) for inner in value] if isinstance(value, dict) else [(key,)]
        for name in names if key not in (*_KEPT_KEYS, *_LAYOUT_KEYS) else ():
            advice = f": {_IN_THEIR_PLACE[name[-1]]}" if name[-1] in _IN_THEIR_PLACE else ""
            notices.append(f"The setting `{toml_validation.spell(name)}` no longer applies{advice}")
    if not (kept := [key for key in _KEPT_KEYS if data.get(key)]):
        return [OutputFile(CONFIG_NAME, "", action="delete")], notices
    text = "".join(_entry(source, key) for key in data if key in ("version", *kept))
    return [OutputFile(CONFIG_NAME, saved_like(saved, text), action="update")], notices


def _entry(source: str, key: str) -> str:
    """The key's entry as written, with the comments above it."""
    lines = [f"{line}\n" for line in source.split("\n")]
    start = end = toml_validation.line_of(source, (key,)) - 1
    while not toml_validation.line_of("".join(lines[start:end]), (key,)):
        end += 1
    while start and lines[start - 1].startswith("#"):
        start -= 1
    return "".join(lines[start:end])


def manifest_without_runtime(project: Project) -> OutputFile:
    """package.json as the package manager will leave it."""
    entry = rf'"{package.NAME}"\s*:\s*"[^"]*"'
    text = re.sub(rf",\s*{entry}|{entry}\s*,?\s*", "", read_exactly(project.root / "package.json"))
    return OutputFile("package.json", text, action="update")


def unneeded_packages(project: Project) -> list[str]:
    names = [name for name in _PEERS.split() if name in dependencies(project.root)]
    return [f"Remove these packages, unless something else uses them: {', '.join(names)}"] if names else []


def mentions(project: Project, git: Git, files: Collection[OutputFile], folder: str) -> Iterator[str]:
    """Each line of a tracked file that names something deleted, and what to write there."""
    command = shown_command(project)
    changed = {project.root / file.path: file for file in files}
    deleted = {path: file for path, file in changed.items() if file.action == "delete"}
    staying = [path for name in git.tracked() if (path := git.top / name) not in deleted]
    advice = {
        r"vitest\.migrated\.config|command:\s*[\"']?emulator\b": f"use `migrate exec -- {command}`",
        r"playwright\.migrated\.config|command:\s*[\"']?browsers\b": f"use `{command}`",
        rf"{package.NAME}|\bmigrate prune\b|\bsupport/(spa|page|runtime)\b": "remove the reference",
        **{
            rf"(?<![\w.-]){re.escape(path.name)}": f"use {file.spec}"
            for path, file in deleted.items()
            if file.spec
        },
        r"\*\.migrated\b": _OR_THE_SPECS,
    }
    if not any(path.is_relative_to(project.root / folder) for path in staying):
        advice[rf"(?<![\w-]){re.escape(folder)}(?![\w-])"] = _OR_THE_SPECS
    # Far quicker to look for than the patterns.
    telling = {
        "migrate",
        "command:",
        "support/",
        folder,
        *(p.name for p in deleted if "migrate" not in p.name and deleted[p].spec),
    }
    others = {path.parent for path in staying if path.name == CONFIG_NAME} - {
        project.root,
        *project.root.parents,
    }
    for path in (path for path in staying if path.name not in LOCK_FILES and others.isdisjoint(path.parents)):
        text = changed[path].content if path in changed else _text(path)
        found: dict[int, str] = {}
        for pattern, words in advice.items() if any(word in text for word in telling) else ():
            for match in re.finditer(pattern, text):
                found.setdefault(text.count("\n", 0, match.start()) + 1, f"has `{match[0]}`: {words}")
        shown = Path(os.path.relpath(path, project.root)).as_posix()
        yield from (f"{place(shown, row)} {words}" for row, words in sorted(found.items()))


def _text(file: Path) -> str:
    text = read_exactly(file) if file.is_file() and not is_oversized(file) else ""
    return "" if "\0" in text else text
