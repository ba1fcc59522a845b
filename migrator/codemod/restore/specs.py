"""The text of each spec with its tests back in it, checked against Playwright's list."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from migrator.codemod.imports.resolver import Resolver
from migrator.codemod.restore import mirror_listing
from migrator.codemod.restore.copies import Copy
from migrator.codemod.restore.history import History
from migrator.codemod.restore.merge import Merger
from migrator.codemod.restore.statement_tree import Outliner, Path, Statement, meanings
from migrator.codemod.syntax.tree import Source, require_valid
from migrator.errors import InputError
from migrator.playwright.listed_tests import ListedTest
from migrator.playwright.listing import NoListing
from migrator.project.checkout import Project
from migrator.project.files import plain, read_exactly, read_text, saved_like
from migrator.project.git import Git
from migrator.wording import grouped, place

_DIFFERS = (
    "this test and its other copy at {} differ, in themselves or in their hooks or helpers; "
    "make them the same, or delete one"
)
# One of a spec's files, with the tests that Playwright finds in it.
Part = tuple[Copy, list[ListedTest]]


@dataclass(frozen=True)
class Restored:
    text: str
    titles: set[str]


@dataclass(frozen=True)
class Restorer:
    project: Project
    git: Git
    tracked: Collection[str]
    # The files that the upgrade removes.
    deleted: Collection[str]

    def restored(self, copies: Sequence[Copy]) -> dict[str, Restored]:
        """By spec. Raises InputError unless every test is there once, with the hooks that it had."""
        files = grouped(copies, lambda copy: copy.spec)
        for spec in (spec for spec in files if self.project.has(spec) and spec not in self.deleted):
            require_valid(source := Source(spec, read_text(self.project, spec)))
            files[spec].insert(0, Copy(spec, spec, source))
        parts: dict[str, list[Part]] = {spec: [] for spec in files}
        for turn in range(max(map(len, files.values()), default=0)):
            shown = {spec: each[min(turn, len(each) - 1)] for spec, each in files.items()}
            texts = {spec: copy.source.data.decode() for spec, copy in shown.items()}
            found = self._listed(texts, {spec: copy.path for spec, copy in shown.items()})
            for spec in (spec for spec in files if turn < len(files[spec])):
                parts[spec].append((shown[spec], found.get(spec, [])))
        texts = {spec: self._merged(spec, each) for spec, each in parts.items()}
        found = self._listed(texts, {}) if texts else {}
        for spec, each in parts.items():
            _compare(each, found.get(spec, []))
        return {spec: Restored(texts[spec], {test.title for test in found.get(spec, [])}) for spec in texts}

    def _listed(self, texts: Mapping[str, str], origins: Mapping[str, str]) -> dict[str, list[ListedTest]]:
        try:
            tests = mirror_listing.listed(
                self.project, self.tracked, {**dict.fromkeys(self.deleted), **texts}
            )
        except NoListing as error:
            what = "the tests as specs" if origins else "the restored specs"
            file = origins.get(error.file, error.file)
            raise InputError(f"Playwright cannot list {what}: {error.reason}", file, error.line) from error
        return grouped(tests, lambda test: test.spec)

    def _merged(self, spec: str, parts: Sequence[Part]) -> str:
        resolver = Resolver(self.project)
        outliner = Outliner(lambda name: resolver.resolve(spec, name) or name)
        if any(_has_helpers_tests(outliner.outline(copy.source), spec, tests) for copy, tests in parts):
            outliner = Outliner(outliner.module, helpers_declare=True)
        outlines = [outliner.outline(copy.source) for copy, _ in parts]
        name = (self.project.root / spec).relative_to(self.git.top).as_posix()
        versions = [content.decode(errors="replace") for content in self.git.versions(name)]
        history = History([outliner.outline(Source(spec, text)) for text in _before_pruning(versions)])
        result = Source(spec, "")
        for (copy, _), outline, shared in zip(parts, outlines, _shared(parts, outlines), strict=True):
            merged = Merger(copy.path, outliner, history, shared).merged(outliner.outline(result), outline)
            result = (
                copy.source
                if copy.path == spec and spec not in self.deleted
                else Source(spec, merged.code().lstrip())
            )
        # Git may have converted the stored line endings, so CRLF on disk takes precedence.
        saved = read_exactly(self.project.root / parts[0][0].path)
        is_gone = parts[0][0].path != spec and versions
        return saved_like(versions[0] if is_gone and "\r" not in saved else saved, result.data.decode())


def _before_pruning(versions: Sequence[str]) -> Iterator[str]:
    """The newest version, and each version that the next commit made shorter."""
    return (plain(text) for later, text in pairwise(["", *versions]) if len(text) > len(later))


def _has_helpers_tests(outline: Statement, spec: str, tests: Sequence[ListedTest]) -> bool:
    lines = {line for test in outline.tests() for line in test.lines}
    return any(test.file != spec or test.line not in lines for test in tests)


def _shared(parts: Sequence[Part], outlines: Sequence[Statement]) -> Iterator[frozenset[Path]]:
    """For each file, the tests that an earlier file has too. Both copies must be the same."""
    written: dict[Path, tuple[str, list[list[str]]]] = {}
    titles: dict[str, str] = {}
    for (copy, tests), outline in zip(parts, outlines, strict=True):
        own = grouped(meanings(outline), lambda pair: pair[0].path)
        if own and not tests and copy.path != copy.spec:
            message = f"Playwright would run none of these tests in {copy.spec}; name a spec that it runs"
            raise InputError(
                f"{message} in this file's `migratedFrom(...)`", copy.path, outline.tests()[0].lines.start
            )
        shared = frozenset(own.keys() & written.keys())
        for path, pairs in own.items():
            line, meaning = pairs[0][0].lines.start, [each for _, each in pairs]
            other, earlier = written.setdefault(path, (place(copy.path, line), meaning))
            if earlier != meaning:
                raise InputError(_DIFFERS.format(other), copy.path, line)
        # A title may also come from other code, such as a loop over a longer list.
        unshared = {line for each in outline.tests() if each.path not in shared for line in each.lines}
        for test in tests:
            if test.title in titles and test.file == copy.spec and test.line in unshared:
                raise InputError(_DIFFERS.format(titles[test.title]), copy.path, test.line)
        titles |= {test.title: place(*_place(copy, test)) for test in tests if test.title not in titles}
        yield shared


def _place(copy: Copy, test: ListedTest) -> tuple[str, int]:
    return copy.path if test.file == copy.spec else test.file, test.line


def _compare(parts: Sequence[Part], after: Sequence[ListedTest]) -> None:
    def facts(test: ListedTest) -> tuple[object, ...]:
        return test.titles, test.project.name, test.expected, *sorted(test.surroundings)

    before = {facts(test): (copy, test) for copy, tests in parts for test in tests}
    found = {facts(test): (parts[-1][0], test) for test in after}
    for copy, test in (pair for key, pair in (before | found).items() if (key in before) != (key in found)):
        message = f'"{test.title}" would not run in {copy.spec} as it does now; move the test there yourself'
        raise InputError(message, *_place(copy, test))
