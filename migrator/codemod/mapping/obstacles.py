"""The reasons why a test cannot migrate to the node target, in any app."""

from migrator.codemod.mapping.gaps import Obstacle

_USE_DOM = "Use the DOM target, or keep the test in Playwright."
# Maps each next step that suggests the DOM target to its wording for a project without that target.
WITHOUT_DOM = {_USE_DOM: "Keep the test in Playwright."}


def or_dom(step: str, then: str = "") -> str:
    advice = f"{step}, or use the DOM target. {then}".rstrip()
    WITHOUT_DOM[advice] = f"{step}. {then}".rstrip()
    return advice


NEEDS_DOM = Obstacle("needs-dom", "rule", "the test uses the page, and the node target has no DOM", _USE_DOM)
UNKNOWN_CALL = Obstacle(
    "unknown-call", "rule", "no rule maps `{}`", or_dom("Add a rule with `migrate rules new`")
)
UNKNOWN_OPTION = Obstacle(
    "unknown-option", "rule", "no rule knows {}", or_dom("Teach the call's rule this option")
)
NOT_CONSTANT = Obstacle("not-constant", "rule", "{} is known only at run time", or_dom("Pass a constant"))
UNSURE_FLOW = Obstacle(
    "unsure-flow",
    "rule",
    "a set-up step or snapshot is in a branch, loop or callback whose flow is known only at run time",
    or_dom("Move the call out of the branch, loop or callback"),
)
NOT_AWAITED = Obstacle("not-awaited", "rule", "the call is not directly awaited", or_dom("Await the call"))
CONFLICT = Obstacle(
    "helper-in-two-states",
    "rule",
    "this line runs more than once, and would need different code each time",
    or_dom("Inline the first use in the test"),
)
LEFTOVER = Obstacle(
    "browser-value", "rule", "`{}` is a Playwright object, used in a way that no rule maps", _USE_DOM
)
NAME_CLASH = Obstacle(
    "name-clash", "rule", "the name `{}` would mean two things in the migrated file", "Rename one of the two."
)
CUSTOM_FIXTURE = Obstacle(
    "custom-fixture",
    "rule",
    "no rule maps the fixture `{}`",
    or_dom("Move the fixture's work into a helper"),
)
SERIAL = Obstacle("serial-group", "rule", "the tests of a serial group share state", _USE_DOM)
SETTING = Obstacle("test-setting", "rule", "no rule maps `{}` outside a test", _USE_DOM)
PROJECTION = Obstacle(
    "projection", "rule", "`--exact` allows no projected assertion: {}", or_dom("Drop `--exact`")
)
READS_BACK = Obstacle(
    "reads-back", "rule", "without the UI, the test would only read back what it wrote itself", _USE_DOM
)
SWALLOWED = Obstacle(
    "nested-call",
    "rule",
    "the call is inside an argument or a value that the migrated test drops",
    "Make the call a statement of its own.",
)


UNDECLARED_CHECK = Obstacle(
    "undeclared-assertion",
    "rule",
    "`{}` asserts something, and the code that replaces it does not",
    "Map the call to the same check, and declare it: `assertion` in migrate.toml, `check` in a rule.",
)


UNACCOUNTED = Obstacle(
    "unaccounted-check",
    "rule",
    "{}",
    or_dom(
        "Make the check in the test itself", "If the harness makes the check, list its id in `accounts_for`."
    ),
)
SHARED_STATE = Obstacle(
    "shared-state",
    "rule",
    "the test shares `{}` with another test, and one of them changes it",
    or_dom("Reset the shared value in a `beforeEach`"),
)


NO_RETRIES = Obstacle(
    "retries-not-kept", "rule", "`retries` is dropped, so the test must pass on the first try", blocking=False
)


LIMIT_NOT_SHARED = Obstacle(
    "time-limit-not-shared",
    "rule",
    "each `beforeEach` gets its own timeout, whereas in Playwright the hook shares the test's timeout",
    blocking=False,
)
