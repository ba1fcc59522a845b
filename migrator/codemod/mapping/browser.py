"""What only a real browser can do, in any app."""

from collections.abc import Iterator

from migrator.codemod.mapping.gaps import Obstacle, browser_only
from migrator.codemod.reader.playwright_types import IN_PAGE
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Func, Obj, Ref, Regex, Unknown, Value
from migrator.codemod.syntax.tree import Node, Source
from migrator.codemod.syntax.uses import used_names

GEOMETRY = browser_only("geometry", "the test depends on layout: sizes, positions, scrolling or dragging")
SCREENSHOT = browser_only("screenshot", "the test takes or compares screenshots")
IFRAME = browser_only("iframe", "the test looks inside an iframe")
WINDOWS = browser_only("second-window", "the test opens another page, window or browser")
RELAUNCH = browser_only("relaunch", "the test starts or stops the app's process")
STYLE = browser_only("computed-style", "the test checks rendered styles or animations")
DEVICE = browser_only("browser-feature", "the test uses a browser feature that a DOM emulator lacks: {}")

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
_BOXES = [
    box + side
    for box in ("scroll", "offset", "client", "natural")
    for side in ("Top", "Left", "Width", "Height")
]
_IN_PAGE = {
    GEOMETRY: {"getBoundingClientRect", "getClientRects", "elementFromPoint", "elementsFromPoint"}
    | {"scrollX", "scrollY", "visualViewport", *_BOXES},
    STYLE: {"getComputedStyle", "getAnimations"},
    DEVICE.saying("canvas"): {"getContext", "toDataURL"},
    DEVICE.saying("service workers"): {"serviceWorker"},
}


def browser_needs(call: Call) -> Iterator[Obstacle]:
    if call.function:
        return
    if call.name in _BY_CALL:
        yield _BY_CALL[call.name]
    elif isinstance(call.receiver, Ref) and call.receiver.kind and not call.is_matcher:
        first = call.args[0] if call.args else None
        if call.member in ("waitForEvent", "on", "once") and isinstance(first, str) and first in _BY_EVENT:
            yield _BY_EVENT[first]
        elif call.member in IN_PAGE and (code := page_code(call)):
            used = used_names(code)
            yield from (obstacle for obstacle, names in _IN_PAGE.items() if names & used)


def page_code(call: Call) -> Node | None:
    """The function or the script that a call such as `evaluate` runs elsewhere."""
    # `$eval` takes a selector first.
    given = call.args[call.member.startswith("$") :]
    code = given[0] if given else None
    if isinstance(code, Obj):
        code = code.props.get("content")
    if isinstance(code, Unknown) and code.is_template:
        code = "".join(piece if isinstance(piece, str) else "_" for piece in code.sources)
    return (
        code.node
        if isinstance(code, Func)
        else Source("page.js", code).root
        if isinstance(code, str)
        else None
    )


def locator_steps(value: Value) -> list[tuple[str, str]]:
    """How a locator was built, outermost first: [("getByRole", "button"), ("getByRole", "Send"), ...]."""
    steps: list[tuple[str, str]] = []
    while isinstance(value, Ref):
        for arg in reversed(value.args or ()):
            for part in reversed(arg.props.values()) if isinstance(arg, Obj) else [arg]:
                word = part.source if isinstance(part, Regex) else part
                if isinstance(word, str):
                    steps.append((value.member, word))
        value = value.parent
    return steps[::-1]
