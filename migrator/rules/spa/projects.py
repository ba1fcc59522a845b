"""Which specs belong to the one Playwright project whose options migrated tests get."""

from migrator.planning.backend import Context
from migrator.project.suite_files import SuiteFiles
from migrator.rules.spa.settings import playwright_project


class OtherProjects(SuiteFiles):
    def __init__(self, context: Context) -> None:
        super().__init__(context.project)
        config, name = context.playwright, playwright_project(context)
        own = next((each for each in config.projects if each.props.get("name") == name), config.project)
        self._all = self._selections
        self._own = self._selection(config.value.props | own.props)

    def alone_run(self, spec: str) -> bool:
        """Whether another project runs the spec, and ours does not."""
        running = set()
        for selection in self._all:
            self._selections = {selection}
            if spec.startswith(selection.folder) and self._selects(spec):
                running.add(selection)
        return bool(running) and self._own not in running
