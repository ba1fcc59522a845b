"""What only a real browser can do, in any app."""

import re
from collections.abc import Iterator

from migrator.readers.handles import IN_PAGE
from migrator.readers.scope import Call
from migrator.readers.values import Func, Obj, Ref, Regex, Value
from migrator.rules.gaps import Obstacle, browser_only
from migrator.syntax.tree import text

GEOMETRY = browser_only("geometry", "it depends on layout: sizes, positions, scrolling or dragging")
SCREENSHOT = browser_only("screenshot", "it compares or takes pictures of the page")
IFRAME = browser_only("iframe", "it looks inside an iframe")
WINDOWS = browser_only("second-window", "it opens another page, window or browser")
RELAUNCH = browser_only("relaunch", "it starts or stops the app's process")
STYLE = browser_only("computed-style", "it checks rendered styles or animations")
DEVICE = browser_only("browser-feature", "it uses a browser feature that a DOM emulator lacks: {}")

_BY_CALL = {
    **dict.fromkeys(
        ["locator.boundingBox", "locator.dragTo", "page.dragAndDrop", "expect.toBeInViewport"], GEOMETRY
    ),
    **dict.fromkeys(
        ["mouse.move", "mouse.down", "mouse.up", "mouse.wheel", "mouse.click", "mouse.dblclick"], GEOMETRY
    ),
    **dict.fromkeys(
        ["page.screenshot", "locator.screenshot", "expect.toHaveScreenshot", "page.pdf"], SCREENSHOT
    ),
    **dict.fromkeys(["locator.contentFrame", "page.frameLocator", "locator.frameLocator"], IFRAME),
    **dict.fromkeys(["page.frame", "page.frames"], IFRAME),
    **dict.fromkeys(["context.newPage", "browser.newPage", "browser.newContext", "browser.launch"], WINDOWS),
    **dict.fromkeys(["electron.launch", "electronApp.close", "electronApp.process"], RELAUNCH),
    "expect.toHaveCSS": STYLE,
    **dict.fromkeys(["touchscreen.tap", "locator.tap", "page.tap"], DEVICE.saying("touch input")),
    "context.newCDPSession": DEVICE.saying("the DevTools protocol"),
}
_BY_EVENT = {"popup": WINDOWS, "page": WINDOWS, "window": WINDOWS, "download": DEVICE.saying("downloads")}
_IN_PAGE = [
    (
        re.compile(
            r"getBoundingClientRect|getClientRects|elementFromPoint|\b(?:scroll|offset|client|natural)"
            r"(?:Top|Left|Width|Height)\b|\bscroll[XY]\b|\bvisualViewport\b"
        ),
        GEOMETRY,
    ),
    (re.compile(r"getComputedStyle|getAnimations"), STYLE),
    (re.compile(r"\.getContext\(|\btoDataURL\b"), DEVICE.saying("canvas")),
    (re.compile(r"\bserviceWorker\b"), DEVICE.saying("service workers")),
]


def browser_needs(call: Call) -> Iterator[Obstacle]:
    if call.function:
        return
    if call.name in _BY_CALL:
        yield _BY_CALL[call.name]
    elif isinstance(call.receiver, Ref) and call.receiver.kind and not call.is_matcher:
        first = call.args[0] if call.args else None
        if call.member in ("waitForEvent", "on", "once") and isinstance(first, str) and first in _BY_EVENT:
            yield _BY_EVENT[first]
        elif call.member in IN_PAGE:
            code = text(first.node) if isinstance(first, Func) else first if isinstance(first, str) else ""
            yield from (obstacle for pattern, obstacle in _IN_PAGE if pattern.search(code))


def is_negative(call: Call) -> bool:
    """Whether a check passes when its element does not exist at all."""
    first = call.args[0] if call.args else None
    if call.name in ("locator.waitFor", "page.waitForSelector"):
        return any(
            isinstance(arg, Obj) and arg.props.get("state") in ("hidden", "detached") for arg in call.args
        )
    if not call.is_matcher:
        return False
    expects_nothing = call.member in ("toBeHidden", "toBeFalsy", "toBeNull", "toBeUndefined") or (
        call.member in ("toHaveCount", "toHaveLength", "toBe", "toEqual") and first in (0, False, "")
    )
    switched_off = isinstance(first, Obj) and False in (
        first.props.get("visible"),
        first.props.get("attached"),
    )
    return (expects_nothing or switched_off) != ("not" in call.modifiers)


def locator_steps(value: Value) -> list[tuple[str, str]]:
    """How a locator was built, outside in: [("getByRole", "button"), ("getByRole", "Send"), ...]."""
    steps: list[tuple[str, str]] = []
    while isinstance(value, Ref):
        for arg in reversed(value.args or ()):
            for part in reversed(arg.props.values()) if isinstance(arg, Obj) else [arg]:
                word = part.source if isinstance(part, Regex) else part
                if isinstance(word, str):
                    steps.append((value.member, word))
        value = value.parent
    return steps[::-1]
