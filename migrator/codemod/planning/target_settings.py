"""The targets that a team sets under `[targets]` in migrate.toml."""

from collections.abc import Collection, Iterator

from migrator.codemod.reader.spec_paths import all_specs
from migrator.codemod.reader.specs import SourceTest, Spec
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME, TargetSetting
from migrator.project.toml_validation import nearest


class Targets:
    def __init__(self, project: Project, released: Collection[tuple[str, str]]) -> None:
        """An entry for a spec and title in `released` is not reported as a mistake."""
        self._project, self._released = project, released
        self._by_spec: dict[str, dict[str, TargetSetting]] = {}
        for setting in project.config.targets:
            self._by_spec.setdefault(setting.spec, {})[setting.title] = setting

    def of(self, test: SourceTest) -> TargetSetting | None:
        """The entry of the test, or else of its innermost block that has one, or else of its spec."""
        if settings := self._by_spec.get(test.spec.path):
            found = next((settings[name] for name in _names(test) if name in settings), None)
            return found if found and found.target != "auto" else None
        return None

    def without_test(self, spec: Spec) -> Iterator[str]:
        path = spec.module.path
        for title, setting in self._by_spec.get(path, {}).items():
            if not title or any(title in _names(test) for test in spec.tests) or self._was_pruned(setting):
                continue
            guess = nearest(title, (name for test in spec.tests for name in _names(test)))
            hint = f'; did you mean "{guess}"?' if guess else "."
            yield _at(setting, f'"{title}", which is not a test of {path}{hint}')

    def without_spec(self, planned: Collection[str]) -> Iterator[str]:
        others = self._by_spec.keys() - planned
        known = all_specs(self._project) if others else []
        for path in sorted(others - {*known}):
            for setting in self._by_spec[path].values():
                if not self._was_pruned(setting):
                    hint = f"; did you mean {guess}?" if (guess := nearest(path, known)) else "."
                    yield _at(setting, f"{path}, which is not a spec{hint}")

    def _was_pruned(self, setting: TargetSetting) -> bool:
        titles = (title for spec, title in self._released if spec == setting.spec)
        return any(not setting.title or f"{title} > ".startswith(f"{setting.title} > ") for title in titles)


def _at(setting: TargetSetting, named: str) -> str:
    return f"{CONFIG_NAME}:{setting.line}: `[targets]` names {named}"


def _names(test: SourceTest) -> list[str]:
    return [" > ".join(test.titles[:length]) for length in range(len(test.titles), -1, -1)]
