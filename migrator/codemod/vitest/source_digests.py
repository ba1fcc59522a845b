"""Digests of the files that a result depends on."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from migrator.codemod.imports.graph import Imports
from migrator.codemod.output import stamp
from migrator.playwright.toolchain import ask
from migrator.project.files import may_be_generated, sha256_of
from migrator.project.packages import dependencies, package_dir
from migrator.project.paths import repository_top

# Specs, outputs and unit tests, and what is named after them: snapshots and Playwright's baselines. These are
# not part of the app. If a test or the app imports one, `Sources.imported` covers it.
_TEST_OR_SNAPSHOT = re.compile(r"\.(spec|test|e2e)\.[cm]?[jt]sx?($|[-_./])|\.snap$")
_DIGITS = 20
_FIXTURE = re.compile(r"(^|/)(__)?fixtures(__)?/")
_NEVER_SOURCE = {".git", ".migrate", "node_modules"}
_VARIABLE = re.compile(rb"[A-Z][A-Z0-9_]+")
_SHELLS_OWN = {"PWD", "OLDPWD", "SHLVL", "TERM", "COLUMNS", "LINES"}
_OUR_REPORT = re.compile(rb'\s*\Z|\s*\{\s*"schema":\s*\d+,\s*"(tests|findings|scorecard)"')


@dataclass(frozen=True)
class Sources:
    app: str
    # Generated support code, by path. Apart from the app, since a later migration may add to it.
    support: dict[str, str]
    # What was left out of the app: tests, snapshots and baselines.
    test_files: list[str]
    # The files of the root that `app` and `support` stand for.
    covered: frozenset[str]
    # The variables that are set and that the repository's code may read, in any language.
    variables: frozenset[str]

    def imported(self, imports: Imports, starts: Iterable[str]) -> dict[str, str]:
        """Digests of what `starts` import beyond `covered`, such as ignored files or test-like names."""
        files = imports.reached(starts, lambda path: _NEVER_SOURCE.isdisjoint(path.split("/"))) - self.covered
        return {path: file_digest(imports.project.root / path) for path in sorted(files)}

    def named_after(self, spec: str) -> list[str]:
        name = re.compile(rf"(^|/){re.escape(spec.rpartition('/')[2])}[-_/]")
        return [path for path in self.test_files if name.search(path)]


def digest(content: bytes | str) -> str:
    data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:_DIGITS]


def body_digest(content: bytes) -> str:
    """The digest of a generated file without its stamp, which prune rewrites without changing the tests."""
    return digest(stamp.identity(content.decode("utf-8", "surrogateescape")))


def file_digest(file: Path) -> str:
    """Empty for a missing file."""
    try:
        return body_digest(file.read_bytes()) if may_be_generated(file) else sha256_of(file)[:_DIGITS]
    except OSError:
        return ""


def read_sources(root: Path) -> Sources:
    app: list[str] = []
    support: dict[str, str] = {}
    test_files: list[str] = []
    covered: set[str] = set()
    words: set[bytes] = set()
    for number, (folder, paths) in enumerate(_parts_of_app(root)):
        for path in paths:
            # Only in the root do we follow imports, and so know that the app loads no such file.
            is_test = folder == root and _TEST_OR_SNAPSHOT.search(path) and not _FIXTURE.search(path)
            test_files += [path] if is_test else []
            try:
                content = (folder / path).read_bytes() if may_be_generated(folder / path) else None
            except OSError:
                continue
            if _is_our_output(folder / path, path, content):
                continue
            if content and (b"env" in content or b"ENV" in content or path.endswith("package.json")):
                words.update(_VARIABLE.findall(content))
            if is_test:
                continue
            generated = _stamp_of(content or b"", path)
            if generated is None:
                app.append(
                    f"{number}\0{path}\0{file_digest(folder / path) if content is None else digest(content)}"
                )
            elif folder == root and not generated.spec:
                support[path] = body_digest(content or b"")
            if folder == root and not (generated and generated.spec):
                covered.add(path)
    variables = os.environ.keys() & {word.decode() for word in words} - _SHELLS_OWN
    return Sources(digest("\n".join(app)), support, test_files, frozenset(covered), frozenset(variables))


def _is_our_output(file: Path, path: str, content: bytes | None) -> bool:
    """`migrate ... > report.json` must not invalidate the results that it reports."""
    if "/" in path:
        return False
    if content is None:
        with suppress(OSError), file.open("rb") as stream:
            content = stream.read(1000)
    return path.endswith(".log") or _OUR_REPORT.match(content or b"") is not None


def _parts_of_app(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """The root, the rest of its repository, and the linked packages beyond that. Each with its files."""
    top = _outermost_repository(root)
    for folder in dict.fromkeys(
        [root, top, *(each for each in _linked_packages(root) if not each.is_relative_to(top))]
    ):
        paths = set(_listed(folder))
        # An app reads these, although git usually ignores them.
        for parent in {"", *map(posixpath.dirname, paths)}:
            found = (folder / parent).glob(".env*")
            paths.update(posixpath.join(parent, file.name) for file in found if file.is_file())
        if folder != root:
            paths = {p for p in paths if not ((folder / p).is_relative_to(root) or p.endswith(".snap"))}
        yield folder, sorted(paths)


def _outermost_repository(root: Path) -> Path:
    """The top of the root's repository, or of that repository's superproject; the root if there is none."""
    top = repository_top(root)
    if top is None or (top != root and ask(root, "git", "check-ignore", ".")):
        return root
    superproject = ask(top, "git", "rev-parse", "--show-superproject-working-tree")
    return _outermost_repository(Path(superproject)) if superproject else top


def _stamp_of(content: bytes, path: str) -> stamp.Stamp | None:
    found = b"// migrate:" in content and stamp.parse(content.decode("utf-8", "surrogateescape"), path)
    return found.stamp if found else None


def _linked_packages(root: Path) -> list[Path]:
    """Packages of the same workspace, outside the root, that the app depends on."""
    folders = [root]
    for folder in folders:
        for name in dependencies(folder):
            package = package_dir(folder, name)
            real = package.resolve() if package else root
            if "node_modules" not in real.parts and not any(map(real.is_relative_to, folders)):
                folders.append(real)
    return folders[1:]


def _listed(folder: Path) -> Iterator[str]:
    listing = ask(folder, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    # No listing: outside git, or inside a folder that some enclosing repository ignores.
    paths = [path for path in (listing or "").split("\0") if path.strip("./")] or _walked(folder)
    for path in paths:
        entry = folder / path
        if not _NEVER_SOURCE.isdisjoint(path.split("/")):
            continue
        if entry.is_file():
            yield path
        elif entry.is_dir() and not entry.is_symlink():  # A submodule.
            yield from (f"{path.rstrip('/')}/{inner}" for inner in _listed(entry))


def _walked(root: Path) -> Iterator[str]:
    """The files that git would list, according to the .gitignore files."""
    from pathspec import GitIgnoreSpec

    rules: list[tuple[str, GitIgnoreSpec]] = []

    def ignored(path: str) -> bool:
        verdicts = (
            spec.check_file(path[len(at) :]).include for at, spec in rules[::-1] if path.startswith(at)
        )
        return next((verdict for verdict in verdicts if verdict is not None), False)

    for folder, folders, files in os.walk(root):
        prefix = f"{Path(folder).relative_to(root).as_posix()}/".removeprefix("./")
        if ".gitignore" in files:
            lines = Path(folder, ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
            rules.append((prefix, GitIgnoreSpec.from_lines(lines)))
        folders[:] = [
            name for name in folders if name not in _NEVER_SOURCE and not ignored(f"{prefix}{name}/")
        ]
        yield from (prefix + name for name in files if not ignored(prefix + name))
