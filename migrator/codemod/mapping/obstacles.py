"""Why a test cannot move to the node target, whatever the app."""

from migrator.codemod.mapping.gaps import Obstacle

_USE_DOM = "Use the DOM target, or keep the test in Playwright."
# Each advice that offers the DOM target, as it reads in a project that has none.
WITHOUT_DOM = {_USE_DOM: "Keep the test in Playwright."}


def or_dom(step: str, then: str = "") -> str:
    advice = f"{step}, or use the DOM target. {then}".rstrip()
    WITHOUT_DOM[advice] = f"{step}. {then}".rstrip()
    return advice


NEEDS_DOM = Obstacle("needs-dom", "rule", "it uses the page, and the node target has no DOM", _USE_DOM)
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
    "a set-up step or snapshot sits in a branch, loop or callback whose course is known only at run time",
    or_dom("Move it to the test's main line"),
)
NOT_AWAITED = Obstacle("not-awaited", "rule", "the call is not awaited where it is made", or_dom("Await it"))
CONFLICT = Obstacle(
    "helper-in-two-states",
    "rule",
    "this line runs more than once, and would need different code each time",
    or_dom("Write the first use out in the test"),
)
LEFTOVER = Obstacle(
    "browser-value", "rule", "`{}` is a Playwright object, used in a way that no rule maps", _USE_DOM
)
NAME_CLASH = Obstacle(
    "name-clash", "rule", "the name `{}` would mean two things in the migrated file", "Rename one of them."
)
CUSTOM_FIXTURE = Obstacle(
    "custom-fixture",
    "rule",
    "no rule maps the fixture `{}`",
    or_dom("Move its work into a helper"),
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
    "it runs inside an argument or a value that the migrated test does not keep",
    "Make it a statement of its own.",
)


UNDECLARED_CHECK = Obstacle(
    "undeclared-assertion",
    "rule",
    "`{}` asserts something, and what it is mapped to does not",
    "Map it to code that makes the same check, and say so: `assertion` in migrate.toml, `check` in a rule.",
)


UNACCOUNTED = Obstacle(
    "unaccounted-check",
    "rule",
    "{}",
    or_dom(
        "Make the check in the test itself", "If the harness makes it too, list its id in `accounts_for`."
    ),
)
SHARED_STATE = Obstacle(
    "shared-state",
    "rule",
    "it shares `{}` with another test, and one of them changes it",
    or_dom("Set it afresh in a `beforeEach`"),
)


NO_RETRIES = Obstacle(
    "retries-not-kept", "rule", "its `retries` are not kept, so it must pass at the first try", blocking=False
)


LIMIT_NOT_SHARED = Obstacle(
    "time-limit-not-shared",
    "rule",
    "each `beforeEach` gets the time limit anew, where Playwright counts it towards the test's",
    blocking=False,
)
