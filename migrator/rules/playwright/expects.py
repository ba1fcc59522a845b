"""Assertions on values. Assertions on pages and locators need the DOM."""

from contextlib import suppress

from migrator.codemod.mapping.api import EXACT, Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.baselines import text_snapshot
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.mapping.obstacles import or_dom
from migrator.codemod.reader.values import UNDEFINED, NotConstant, Obj, plain
from migrator.codemod.syntax.literals import Code, literal
from migrator.codemod.syntax.tree import Node, arguments, callee, child, kids, text, unwrap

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
    or_dom("Write the assertion as a plain `expect(...)` chain"),
)
_EXPECT_TIMEOUT = 5000


def _expect_call(site: Site) -> Node | None:
    """The `expect(...)` at the start of the matcher's chain."""
    node = unwrap(callee(site.call.node))
    while node.type == "member_expression":
        node = unwrap(child(node, "object"))
    return node if node.type == "call_expression" else None


def _wait_options(site: Site, given: Node | None, *setting: str) -> str | None:
    """Polling options, with those of the configuration's `expect` filled in. None if one is unknown."""
    config = site.context.playwright
    keys = ("timeout", "intervals") if setting else ("timeout",)
    options: dict[str, object] = {} if setting else {"timeout": _EXPECT_TIMEOUT}
    for name in keys:
        with suppress(NotConstant):
            if (value := config.get("expect", *setting, name)) is not UNDEFINED:
                options[name] = plain(value)
    if given and given.type != "object":
        return (
            literal(options | {"message": Code(site.edits.text(given))}) if "string" in given.type else None
        )
    for part in kids(given):
        key, code = part.child_by_field_name("key") or part, part.child_by_field_name("value") or part
        if text(key) not in ("timeout", "intervals", "message"):
            return None
        options[text(key)] = Code(site.edits.text(code))
    return literal(options)


@rule(
    "expect-value", calls=[f"expect.{name}" for name in VALUE_MATCHERS], positional=None, keeps_callbacks=True
)
def expect_value(site: Site) -> Outcome:
    """A matcher on a value, file or git state carries over, and gives Playwright's verdict.

    Before:
        await expect.poll(() => 1 + 1).toBe(2);

    After:
        await poll(() => 1 + 1, { timeout: 5000 }).toBe(2);
    """
    modifiers = site.call.modifiers
    if "configured" in modifiers or {"poll", "soft"} <= set(modifiers):
        return _ODD_FORM.saying("a configured or soft-polling `expect`")
    if "poll" not in modifiers:
        return Rewrite(None, EXACT)
    start = _expect_call(site)
    given = arguments(start) if start else []
    options = _wait_options(site, given[1] if len(given) > 1 else None)
    if not start or not given or options is None:
        return _ODD_FORM.saying("`expect.poll` with these options")
    rest = site.edits.apply(start.end_byte, site.call.node.end_byte)
    return Rewrite(f"await {site.name('poll')}({site.edits.text(given[0])}, {options}){rest}", EXACT)


@rule("to-pass", calls=["expect.toPass"], options=["timeout", "intervals"], keeps_callbacks=True)
def to_pass(site: Site) -> Outcome:
    """A `toPass` block is still retried until it passes, at the same intervals.

    Before:
        await expect(async () => { expect(1).toBe(1); }).toPass({ timeout: 500 });

    After:
        await toPass(async () => { expect(1).toBe(1); }, { timeout: 500 });
    """
    start, given = _expect_call(site), arguments(site.call.node)
    options = _wait_options(site, given[0] if given else None, "toPass")
    if site.call.modifiers or not start or options is None:
        return _ODD_FORM.saying("this form of `toPass`")
    return Rewrite(f"await {site.name('toPass')}({site.edits.text(arguments(start)[0])}, {options})", EXACT)


@rule("text-snapshot", calls=["expect.toMatchSnapshot"], positional=None)
def match_snapshot(site: Site) -> Outcome:
    """A text snapshot is recorded afresh, and `--verify` compares it with Playwright's file.

    Before:
        expect("some text").toMatchSnapshot("notes.txt");

    After:
        expect(snapshotText("some text")).toMatchSnapshot();
    """
    start, first = _expect_call(site), site.value(0, "")
    name = plain(first.props.get("name", "") if isinstance(first, Obj) else first)
    has_options = len(site.call.args) > 1 or (isinstance(first, Obj) and first.props.keys() != {"name"})
    if site.call.modifiers or not start or has_options or not isinstance(name, str):
        return _ODD_FORM.saying("`toMatchSnapshot` with modifiers or options")
    if name.endswith((".png", ".jpg", ".jpeg")):
        return _ODD_FORM.saying("an image snapshot")
    subject = site.edits.text(arguments(start)[0])
    return Rewrite(
        f"expect({site.name('snapshotText')}({subject})).toMatchSnapshot()", EXACT, text_snapshot(site, name)
    )
