"""The project information that rules can read."""

from migrator.codemod.reader.playwright_config import PlaywrightConfig
from migrator.codemod.reader.specs import Reader
from migrator.project.checkout import Project


class Context:
    """The state shared by all parts of one planning run."""

    def __init__(self, project: Project, *, exact: bool = False, has_rules: bool = False) -> None:
        self.project = project
        self.reader = Reader(project)
        self.exact = exact
        # Only the node target has a use for rules. The DOM target runs page objects as they are.
        self.has_rules = has_rules
        # When true, the DOM target's verdict is the one reported, so the node target stops at its first gap.
        self.falls_back_to_dom = False

    @property
    def playwright(self) -> PlaywrightConfig:
        return self.reader.playwright
