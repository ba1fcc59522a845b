"""Which tests `playwright test` excludes. They may be excluded because they do harm, so none migrates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from migrator.codemod.reader.playwright_config import PlaywrightConfig, serving
from migrator.codemod.reader.project_filters import Selection, is_exact
from migrator.codemod.reader.values import UNDEFINED, Arr, Obj, Regex, Unknown, Value, ingredients

_FILE_FILTERS = ("testMatch", "testIgnore")
_TITLE_FILTERS = ("grep", "grepInvert")
_FILTERS = (*_FILE_FILTERS, *_TITLE_FILTERS, "default")


@dataclass(frozen=True)
class Exclusion:
    config: PlaywrightConfig
    # The spec and title of each test in Playwright's own list, if it was asked.
    listed: frozenset[tuple[str, str]] | None

    @cached_property
    def is_computed(self) -> bool:
        """Whether only running the config shows what it selects."""
        return not self._knows_folders or not all(
            is_exact(value) for key in _FILTERS for value in self._settings(key)
        )

    @property
    def needs_list(self) -> bool:
        """Titles and tags may be computed too, and `default` means nothing to an older Playwright."""
        return self.is_computed or self._is_set(*_TITLE_FILTERS, "default")

    def ignores(self, spec: str) -> bool:
        """Whether Playwright does not even load the file."""
        if not (self._governs(spec) and self._is_set(*_FILE_FILTERS)):
            return False
        if self.listed is not None and self.is_computed:
            return spec not in self._listed_specs
        return self._knows_folders and not any(each.runs(spec) for each in self.config.selections.values())

    def leaves_out(self, spec: str, title: str | None, words: Sequence[str] | None) -> bool:
        """`words` are the test's titles and tags. None means known only at run time."""
        if self.listed is not None and title is not None and self._governs(spec):
            return (spec, title) not in self.listed
        return not any(self._selects(each, spec, words) for each in self.config.selections.values())

    def may_leave_out(self, spec: str, words: Sequence[str] | None) -> bool:
        """Without Playwright's list: whether some value of a computed setting or tag excludes the test."""
        if self.listed is not None or not self.needs_list:
            return False
        if words is None and self._is_set(*_TITLE_FILTERS):
            return True
        return not any(
            all(self._selects(each, spec, words) for each in project) for project in self._variants
        )

    def _selects(self, selection: Selection, spec: str, words: Sequence[str] | None) -> bool:
        if selection.settings.get("default") is False and not self._serves(selection):
            return False
        if not selection.runs(spec) and not self._is_stray(spec):
            return False
        return words is None or selection.greps(self.config.grep_words(spec, words))

    def _is_stray(self, spec: str) -> bool:
        """No project includes the spec, but no setting excludes it either: the user named it on purpose."""
        if any(each.runs(spec) for each in self.config.selections.values()):
            return False
        return not (self._governs(spec) and self._is_set(*_FILE_FILTERS))

    def _serves(self, selection: Selection) -> bool:
        """Whether the project is the set-up or teardown of a project that runs."""
        running = [each for each in self.config.projects if each.props.get("default") is not False]
        return selection.settings.get("name") in serving(running)

    def _governs(self, spec: str) -> bool:
        """A file outside every testDir may belong to another config."""
        folders = tuple(each.folder for each in self.config.selections.values())
        return not self._knows_folders or spec.startswith(folders)

    @cached_property
    def _knows_folders(self) -> bool:
        projects = self.config.get("projects", project=Obj({}))
        is_whole = projects is UNDEFINED or (
            isinstance(projects, Arr)
            and not projects.open
            and len(projects.items) == len(self.config.projects)
        )
        return is_whole and all(map(is_exact, self._settings("testDir")))

    @cached_property
    def _listed_specs(self) -> set[str]:
        return {spec for spec, _ in self.listed or ()}

    def _settings(self, key: str) -> list[Value]:
        return [self.config.get(key, project=each) for each in self.config.selections]

    def _is_set(self, *keys: str) -> bool:
        return any(value is not UNDEFINED for key in keys for value in self._settings(key))

    @cached_property
    def _variants(self) -> list[list[Selection]]:
        """Each project's selection, and a variant for each value that one of its filters may take."""
        return [
            [
                selection,
                *(
                    self.config.selection({**selection.settings, key: value})
                    for key in _FILTERS
                    for owner in (project, self.config.value)
                    if owner is project or key not in project.props
                    for value in _possible(owner, key)
                ),
            ]
            for project, selection in self.config.selections.items()
        ]


def _possible(owner: Obj, key: str) -> Iterator[Value]:
    spreads = (value for name, value in owner.props.items() if name.startswith("..."))
    owners = [owner, *(each for value in spreads for each in _branches(value) if isinstance(each, Obj))]
    for value in (each.props[key] for each in owners if key in each.props):
        if key == "default":
            yield value is True
            continue
        # Any single pattern is enough to exclude a test. To include a test, a list counts as a whole.
        for each in ingredients(value) if key in ("testIgnore", "grepInvert") else _branches(value):
            if isinstance(each, str) and each:
                yield Regex(each) if key in _TITLE_FILTERS else each
            elif isinstance(each, Regex | Arr):
                yield each


def _branches(value: Value) -> Iterator[Value]:
    if not isinstance(value, Unknown):
        yield value
    elif not value.is_template:
        for source in value.sources:
            yield from _branches(source)
