"""Assertions on values. Those on pages and locators need the DOM."""

from migrator.readers.playwright_config import anonymous_name, split_name
from migrator.readers.values import Obj, plain
from migrator.rules.api import EXACT, Outcome, Rewrite, Site, Snapshot, rule
from migrator.rules.gaps import Obstacle
from migrator.syntax.literals import Code, literal
from migrator.syntax.tree import Node, arguments, callee, child, kids, text, unwrap

VALUE_MATCHERS = [
    *("toBe", "toBeCloseTo", "toBeDefined", "toBeFalsy", "toBeGreaterThan", "toBeGreaterThanOrEqual"),
    *("toBeInstanceOf", "toBeLessThan", "toBeLessThanOrEqual", "toBeNaN", "toBeNull", "toBeTruthy"),
    *("toBeUndefined", "toContain", "toContainEqual", "toEqual", "toHaveLength", "toHaveProperty"),
    *("toMatch", "toMatchObject", "toStrictEqual", "toThrow", "toThrowError"),
]
_ODD_FORM = Obstacle(
    "assertion-form",
    "rule",
    "{} has no equivalent on the node target",
    "Write it as a plain `expect(...)` chain, or use the DOM target.",
)
# Playwright's toPass has no limit but the test's own.
_TO_PASS_TIMEOUT = Code("50_000")


def _expect_call(site: Site) -> Node | None:
    """The `expect(...)` at the start of the matcher's chain."""
    node = unwrap(callee(site.call.node))
    while node.type == "member_expression":
        node = unwrap(child(node, "object"))
    return node if node.type == "call_expression" else None


def _wait_options(site: Site, given: Node | None, timeout: object) -> str | None:
    """Playwright's polling options as vitest's. Intervals only pace the wait, so they are dropped."""
    options = {"timeout": timeout}
    if given and given.type != "object":
        return (
            literal(options | {"message": Code(site.edits.text(given))}) if "string" in given.type else None
        )
    for part in kids(given):
        key, value = part.child_by_field_name("key") or part, part.child_by_field_name("value") or part
        if text(key) in ("timeout", "message"):
            options[text(key)] = Code(site.edits.text(value))
        elif text(key) != "intervals":
            return None
    return literal(options)


@rule(
    "expect-value", calls=[f"expect.{name}" for name in VALUE_MATCHERS], positional=None, keeps_callbacks=True
)
def expect_value(site: Site) -> Outcome:
    """A matcher on a value, file or git state carries over. `expect.poll` keeps Playwright's time limit.

    Before:
        await expect.poll(() => 1 + 1).toBe(2);

    After:
        await expect.poll(() => 1 + 1, { timeout: 5000 }).toBe(2);
    """
    modifiers = site.call.modifiers
    if "configured" in modifiers or {"poll", "soft"} <= set(modifiers):
        return _ODD_FORM.saying("a configured or soft-polling `expect`")
    if "poll" not in modifiers:
        return Rewrite(None, EXACT)
    start = _expect_call(site)
    given = arguments(start) if start else []
    configured = site.context.playwright.get("expect", "timeout")
    default = configured if isinstance(configured, int) else 5000
    options = _wait_options(site, given[1] if len(given) > 1 else None, default)
    if not start or not given or options is None:
        return _ODD_FORM.saying("`expect.poll` with these options")
    rest = site.edits.apply(start.end_byte, site.call.node.end_byte)
    return Rewrite(f"await expect.poll({site.edits.text(given[0])}, {options}){rest}", EXACT)


@rule("to-pass", calls=["expect.toPass"], options=["timeout", "intervals"], keeps_callbacks=True)
def to_pass(site: Site) -> Outcome:
    """A block that is retried until it passes becomes `vi.waitFor`.

    Before:
        await expect(async () => { expect(1).toBe(1); }).toPass({ timeout: 500 });

    After:
        await vi.waitFor(async () => { expect(1).toBe(1); }, { timeout: 500 });
    """
    start, given = _expect_call(site), arguments(site.call.node)
    options = _wait_options(site, given[0] if given else None, _TO_PASS_TIMEOUT)
    if site.call.modifiers or not start or options is None:
        return _ODD_FORM.saying("this form of `toPass`")
    return Rewrite(f"await vi.waitFor({site.edits.text(arguments(start)[0])}, {options})", EXACT)


def text_snapshot(site: Site, name: object, comparison: str = "text") -> Snapshot:
    """The baseline of Playwright's `toMatchSnapshot(name)`."""
    config, spec = site.context.playwright, site.test.spec.path
    if isinstance(name, str) and name:
        return Snapshot(config.snapshot_path(spec, *split_name(name)), comparison)
    stem = anonymous_name(site.test.titles, site.counters.get("text", 0) + 1)
    return Snapshot(config.snapshot_path(spec, stem, ".txt"), comparison, "text")


@rule("text-snapshot", calls=["expect.toMatchSnapshot"], positional=None)
def match_snapshot(site: Site) -> Outcome:
    """A text snapshot is recorded afresh, and `--verify` compares it with Playwright's file.

    Before:
        expect("some text").toMatchSnapshot("notes.txt");

    After:
        expect(String("some text")).toMatchSnapshot();
    """
    start, first = _expect_call(site), site.value(0, "")
    name = plain(first.props.get("name", "") if isinstance(first, Obj) else first)
    has_options = len(site.call.args) > 1 or (isinstance(first, Obj) and first.props.keys() != {"name"})
    if site.call.modifiers or not start or has_options or not isinstance(name, str):
        return _ODD_FORM.saying("`toMatchSnapshot` with modifiers or options")
    if name.endswith((".png", ".jpg", ".jpeg")):
        return _ODD_FORM.saying("an image snapshot")
    # Playwright takes a Buffer too, and compares it as text.
    subject = site.edits.text(arguments(start)[0])
    return Rewrite(f"expect(String({subject})).toMatchSnapshot()", EXACT, text_snapshot(site, name))
