"""Finds the Dockerfiles that would install a project's packages without a file beside its manifest."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wcmatch import glob

from migrator.project.files import is_oversized, plain, read_exactly
from migrator.project.paths import files_under, repository_top, upwards

_NAME = re.compile(r"(.+\.)?(docker|container)file([.-](?!dockerignore$|md$)[\w-]+)*", re.IGNORECASE)
_INSTRUCTION = re.compile(r"^[ \t]*(\w+)[ \t]+((?:.*\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*)*.*)", re.MULTILINE)
_HERE_DOCUMENT = re.compile(r"""<<-?["']?(\w+)["']?.*\n(?s:.*?)^\s*\1$""", re.MULTILINE)
_COMMAND_END = re.compile(r"&&|\|\||[;|()\n]")
_INSTALLS = {"ci", "i", "install", "clean-install", "add", "fetch", "workspaces"}
_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX


@dataclass(frozen=True)
class Remedy:
    file: Path
    # The line to insert `addition` before; 0 for the end of the file.
    line: int
    addition: str


@dataclass(frozen=True)
class _Transfer:
    """A COPY, an ADD or a bind mount."""

    sources: list[str]
    target: str


def remedies(root: Path, pattern: str) -> Iterator[Remedy]:
    """What to add, so that each image that installs from root's manifest has the files of this glob."""
    for file in files_under(repository_top(root) or root):
        if _NAME.fullmatch(file.name) and file.is_file() and not is_oversized(file):
            yield from dict.fromkeys(_check(file, root, pattern))


def _check(file: Path, root: Path, pattern: str) -> Iterator[Remedy]:
    stages: dict[str, list[_Transfer]] = {}
    copied: list[_Transfer] = []
    for line, keyword, rest in _instructions(plain(read_exactly(file))):
        words = _words(rest)
        operands = [word for word in words if not word.startswith("--")]
        if keyword == "FROM" and operands:
            copied = list(stages.get(operands[0].lower(), ()))
            stages |= {name.lower(): copied for name in operands[2:]}
        elif keyword in ("COPY", "ADD") and operands and not any(w.startswith("--from") for w in words):
            copied.append(_Transfer(operands[:-1], operands[-1]))
        elif keyword == "RUN" and (command := _install_in(rest)):
            # `pnpm fetch` needs no manifest.
            needed = "pnpm-lock.yaml" if "fetch" in command else "package.json"
            yield from _lacking(file, line, [*copied, *_mounts(words)], root / needed, pattern)


def _lacking(
    file: Path, line: int, transfers: list[_Transfer], manifest: Path, pattern: str
) -> Iterator[Remedy]:
    # A Dockerfile does not name its build context. Assume the nearest folder that has what it copies.
    sources = [source for each in transfers for source in each.sources if "$" not in source]
    folders = (
        each for each in upwards(file.parent) if (each / manifest.name).exists() or each in manifest.parents
    )
    context = max(folders, key=lambda each: sum(_exists(each, source) for source in sources), default=None)
    if context is None or context not in manifest.parents:
        return
    given = manifest.relative_to(context).as_posix()
    wanted = posixpath.join(posixpath.dirname(given), pattern)
    bringing = [each for each in transfers if any(_covers(source, given) for source in each.sources)]
    ignore_file = next(filter(Path.is_file, [Path(f"{file}.dockerignore"), context / ".dockerignore"]), None)
    if not bringing:
        return
    if not any(_covers(source, wanted) for source in sources):
        target = bringing[-1].target
        folder = posixpath.dirname(target) if target.endswith(manifest.name) else target
        operands = [wanted, f"{folder.rstrip('/') or ('' if target.startswith('/') else '.')}/"]
        has_space = any(" " in each for each in operands)
        yield Remedy(
            file, line, 'COPY ["{}", "{}"]'.format(*operands) if has_space else f"COPY {' '.join(operands)}"
        )
    if ignore_file and _is_ignored(ignore_file, wanted):
        yield Remedy(ignore_file, 0, f"!{wanted}")


def _instructions(text: str) -> Iterator[tuple[int, str, str]]:
    text = _HERE_DOCUMENT.sub(lambda found: found[0].replace("\n", " ; \\\n"), text)
    for found in _INSTRUCTION.finditer(text):
        rest = re.sub(r"\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*", " ", found[2])
        yield text.count("\n", 0, found.start()) + 1, found[1].upper(), rest


def _words(text: str) -> list[str]:
    """Splits an instruction in shell form or JSON form."""
    text = re.sub(r'(?:^|(?<=\s))\[\s*(?=")|(?<=")\s*(?:,|\]\s*$)', " ", text)
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _install_in(script: str) -> list[str]:
    """The arguments of the first command that installs a project's packages, after its program."""
    for command in _COMMAND_END.split(script):
        words = _words(command)
        for at, program in enumerate(words):
            operands = [word for word in words[at + 1 :] if not word.startswith("-")]
            is_global = {"-g", "--global", "global"}.intersection(words)
            is_bare_yarn = program == "yarn" and not operands and not {"-v", "--version"}.intersection(words)
            is_install = program in ("npm", "pnpm", "yarn", "bun") and _INSTALLS.intersection(operands[:2])
            # Elsewhere in a command, as after `apk add`, a bare "yarn" is a package's name.
            starts = all("=" in word or word in ("then", "do", "else") for word in words[:at])
            if not is_global and "run" not in operands[:1] and (is_install or (is_bare_yarn and starts)):
                return words[at:]
    return []


def _mounts(words: list[str]) -> Iterator[_Transfer]:
    for word in (word.removeprefix("--mount=") for word in words if word.startswith("--mount=")):
        options = dict(option.partition("=")[::2] for option in word.split(","))
        if options.get("type", "bind") == "bind" and "from" not in options:
            target = options.get("target") or options.get("dst") or options.get("destination", ".")
            yield _Transfer([options.get("source") or options.get("src", ".")], target)


def _cleaned(pattern: str) -> str:
    return posixpath.normpath(pattern.lstrip("/") or ".")


def _exists(context: Path, source: str) -> bool:
    return bool(glob.glob(_cleaned(source), root_dir=context, flags=_FLAGS & ~glob.GLOBSTAR))


def _covers(pattern: str, path: str) -> bool:
    """Whether the pattern names this file, or a folder above it."""
    pattern = _cleaned(pattern)
    return pattern == "." or glob.globmatch(path, [pattern, f"{pattern}/**"], flags=_FLAGS)


def _is_ignored(ignore_file: Path, path: str) -> bool:
    rules = (line.strip() for line in reversed(plain(read_exactly(ignore_file)).splitlines()))
    matching = (rule for rule in rules if rule and _covers(rule.removeprefix("!"), path))
    return not next(matching, "!").startswith("!")
