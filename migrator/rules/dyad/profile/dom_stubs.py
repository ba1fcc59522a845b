"""What Dyad's DOM glue stubs or leaves out, and what tells planning that a test needs it.

A test that touches one of these stays in Playwright even if it would pass: with the thing absent,
any negative assertion about it passes for the wrong reason. The stubs report at run time what
planning misses (runtime/src/dyad/stubs.ts).
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from migrator.codemod.mapping.gaps import Obstacle, browser_only
from migrator.model import Gap
from migrator.rules.dyad.profile.dom_workarounds import START_UP
from migrator.rules.dyad.prompts import INSTALLS


class DeclinableGap(Gap):
    """A gap that the test can avoid, since the agent asks for consent first."""


PREVIEW = browser_only("app-preview", "the test needs the user's app running in the preview")
MONACO = browser_only("monaco", "the test uses the Monaco editor, which is stubbed")
TERMINAL = browser_only("terminal", "the test uses the terminal, which is stubbed")
CANVAS = browser_only("canvas", "the test draws on the annotator's canvas, which is stubbed")
MCP = browser_only("mcp-subprocess", "the test runs an MCP server as a subprocess")
SUBPROCESS = browser_only("subprocess", "the test starts a long-running process of its own")
ELECTRON = browser_only("electron-api", "the test uses a part of Electron that the harness's mock lacks")
TELEMETRY = browser_only("telemetry", "the test inspects PostHog, which is stubbed")

# These need no browser, only more of the harness.
INSTALL = replace(INSTALLS, message="the test installs packages or tools, or needs them installed")
ADDS_DEPENDENCY = replace(
    INSTALL, message="the scripted reply has the agent install a package", gap_type=DeclinableGap
)
WORKER = Obstacle(
    "build-worker",
    "harness",
    "the test needs a type check, a build or a worker of the packaged app",
    "Have the harness build the app's workers, and run them where the app asks for a utility process.",
)
NETWORK = Obstacle(
    "network",
    "harness",
    "the test needs a host outside this machine",
    "Serve the list of templates and their repositories from the fake server.",
)
KEYRING = Obstacle(
    "os-keyring",
    "harness",
    "the test reads a stored secret, which the Electron mock does not encrypt",
    "Give the mock's safeStorage a cipher.",
)
BLOCKS_SERVER = Obstacle(
    "in-process-server",
    "harness",
    "a synchronous command waits for the fake server, which runs on the same thread",
    "Run the command asynchronously.",
)


class Clues:
    """Patterns, each with the obstacle that a matching text indicates."""

    def __init__(self, *pairs: tuple[str, Obstacle]) -> None:
        self._pairs = pairs
        # Page objects pass the same few texts in every test.
        self._cached = lru_cache(maxsize=4096)(self.in_text)

    def in_text(self, text: str) -> list[Obstacle]:
        return [obstacle for pattern, obstacle in self._pairs if re.search(pattern, text)]

    def found(self, texts: Iterable[str]) -> list[Obstacle]:
        return [obstacle for text in texts for obstacle in self._cached(text)]


# In the source of a component that contains a stub.
IN_COMPONENT = Clues(
    (r"""from ["']@monaco-editor/react""", MONACO),
    (r"""from ["']@xterm/""", TERMINAL),
    (r"""from ["']react-konva""", CANVAS),
    (r"<iframe\s", PREVIEW),
)

# In the path of a real component that shows only what comes from a stub.
FED_COMPONENTS = Clues(
    (r"/(?:Console|SelectedComponentDisplay|VisualEditingChangesDialog)\.tsx$", PREVIEW),
    (r"/(?:AppUpgrades|CapacitorControls|PackageManagerWarningBanner)\.tsx$", INSTALL),
    (r"/Problems\.tsx$", WORKER),
)

# Controls in those components that do not depend on the stub.
WORKING_CONTROLS = frozenset({"preview-toggle-chat-panel-button"})

# In a locator: the markup of the stubbed libraries themselves, and the dialog that main.ts opens.
IN_LOCATOR = Clues(
    (r"\biframe\b", PREVIEW),
    (r"monaco|^Editor content", MONACO),
    (r"xterm", TERMINAL),
    (r"konva|^canvas$", CANVAS),
    (r"(?i)force.close|closed unexpectedly", START_UP),
)

# In any text that the test passes to a call: paths, prompts, IPC channels, settings.
IN_ARGUMENT = Clues(
    (r"fake-[\w-]*mcp-server", MCP),
    (r"^(?:install-pnpm|install-managed-node)$", INSTALL),
    (r"^(?:run|restart)-app$", PREVIEW),
    (r"^check-problems$", WORKER),
    (r"\b(?:env|headers)_encrypted\b", KEYRING),
    (r"(?:^|/)(?:session\.lock|\.last_version|backups|dyad-crash-reports)(?:/|$)", START_UP),
)

# In a command that the test runs itself.
IN_COMMAND = Clues((r"(?:^|[\s;&|])(?:pnpm|npm|npx)(?:\s|$)", INSTALL))

# In a command that blocks the test's thread until it ends.
IN_SYNC_COMMAND = Clues((r"http://localhost\b|(?:^|\bgit )(?:clone|fetch|pull|push)\b", BLOCKS_SERVER))

# In a launch hook's arguments: main.ts must upgrade a database that exists before the app starts.
IN_HOOK = Clues((r"(?:^|/)sqlite\.db$", START_UP))

# In the names and selectors of code that the test runs in the page.
IN_PAGE_CODE = Clues(
    (r"(?i)\bmonaco\b", MONACO),
    (r"\bxterm\b|__DYAD_TERMINAL__", TERMINAL),
    (r"(?i)posthog", TELEMETRY),
    (r"\bwebFrame\b", ELECTRON),
    (r"\biframe\b|\bcontentWindow\b", PREVIEW),
)

# In a prompt, or in the fake model's scripted reply that it names with `tc=`.
IN_REPLY = Clues((r"<dyad-add-dependency", INSTALL))

# In the name of a tool that such a reply calls.
IN_TOOL_NAME = Clues(
    (r"^add_dependency$", ADDS_DEPENDENCY),
    (r"^enable_nitro$", INSTALL),
    (r"^(?:read_logs|restart_app|rebuild_app)$", PREVIEW),
    (r"^(?:run_type_checks|explore_code|run_build|run_tests)$", WORKER),
)

# Settings, set-up options and environment variables that switch a stubbed part on.
IN_KEY = Clues(
    (r"^enableAutoFixProblems$", WORKER),
    (r"^(?:isRunning|lastKnownPerformance)$", START_UP),
)

# Page-object methods and library calls.
BY_CALL = {
    "po.appManagement.ensurePnpmInstall": INSTALL,
    "po.appManagement.ensureCodeExplorerReady": INSTALL,
    "po.settings.toggleAutoFixProblems": WORKER,
    "po.settings.changeRuntimeMode": PREVIEW,
    # The hub lists templates from Dyad's API and clones them from GitHub.
    "po.navigation.selectTemplate": NETWORK,
    "child_process.spawn": SUBPROCESS,
    "child_process.fork": SUBPROCESS,
}

# All that code in the main process may call: the glue's window, and plain JavaScript.
MAIN_PROCESS_CALLS = frozenset({"getAllWindows", "send", "loadFile", "getAppPath", "now", "includes", "push"})
MAIN_PROCESS_MODULES = frozenset({"app", "BrowserWindow", "shell", "dialog"})
