"""Playwright's object types: what each member returns, and what it hands to a callback."""

from migrator.codemod.reader.values import Instance, Ref, Value

PLAYWRIGHT_PACKAGES = ("@playwright/test", "playwright/test", "playwright", "playwright-core")

_FINDERS = ["locator", "getByRole", "getByText", "getByTestId", "getByLabel", "getByPlaceholder"]
_FINDERS += ["getByAltText", "getByTitle"]
_FINDS = dict.fromkeys(_FINDERS, "locator") | {"frameLocator": "frame"}
_NARROWS = dict.fromkeys(["first", "last", "nth", "filter", "and", "or", "describe"], "locator")

_PROPERTIES = {
    "page": {name: name for name in ("keyboard", "mouse", "clock", "touchscreen", "coverage")}
    | {"request": "apiRequest"},
    "context": {"clock": "clock", "request": "apiRequest", "tracing": "tracing"},
    "playwright": {"_electron": "electron", "request": "apiRequest"}
    | dict.fromkeys(["chromium", "firefox", "webkit"], "browser"),
}
_RETURNS = {
    "page": _FINDS
    | {"context": "context", "waitForResponse": "response", "waitForRequest": "request", "frame": "frame"}
    | {"mainFrame": "frame", "frames": "frame[]", "$": "element", "$$": "element[]"}
    | {"waitForSelector": "element", "evaluateHandle": "element"},
    "locator": _FINDS
    | _NARROWS
    | {"all": "locator[]", "contentFrame": "frame", "page": "page", "elementHandle": "element"},
    "frame": _FINDS | dict.fromkeys(["first", "last", "nth"], "frame"),
    "context": {"newPage": "page", "pages": "page[]", "browser": "browser"},
    "browser": {"newContext": "context", "newPage": "page", "launch": "browser"},
    "electron": {"launch": "electronApp"},
    "electronApp": {"firstWindow": "page", "windows": "page[]", "context": "context"},
    "apiRequest": {"newContext": "apiRequest"},
    "route": {"request": "request"},
    "response": {"request": "request"},
    "request": {"response": "response"},
}
_EVENTS = {"filechooser": "fileChooser", "dialog": "dialog", "download": "download", "popup": "page"}
_EVENTS |= {"page": "page", "window": "page", "request": "request", "response": "response"}
_CALLBACKS = {"route": ("route", "request"), "waitForResponse": ("response",), "waitForRequest": ("request",)}

# Members that only name elements and do nothing to them.
LOCATING = frozenset(_FINDS | _NARROWS) | {"contentFrame"}
# Members whose callback runs in the page, not in the test.
IN_PAGE = frozenset(
    {"evaluate", "evaluateAll", "evaluateHandle", "$eval", "$$eval", "addInitScript", "waitForFunction"}
)
TEST_INFO = Ref("testInfo", kind="testInfo")
BUILT_IN_FIXTURES = {"page": "page", "context": "context", "browser": "browser", "request": "apiRequest"}
BUILT_IN_FIXTURES |= {"playwright": "playwright"}


def property_kind(kind: str, member: str) -> str:
    if kind.endswith("[]"):
        return kind[:-2] if member.isdigit() or member == "[]" else ""
    return _PROPERTIES.get(kind, {}).get(member, "")


def result_kind(kind: str, member: str, args: tuple[Value, ...]) -> str:
    if member in ("catch", "finally"):
        return kind
    if kind.endswith("[]"):
        return kind[:-2] if member in ("at", "find", "pop") else kind if member in ("slice", "filter") else ""
    if member == "waitForEvent" and args and isinstance(args[0], str):
        return _EVENTS.get(args[0], "")
    return _RETURNS.get(kind, {}).get(member, "")


def callback_args(call: Ref, kind: str, args: tuple[Value, ...]) -> list[Value]:
    """What `call`, a member of a `kind`, passes to the functions among its arguments."""
    kinds: tuple[str, ...] = ()
    if kind.endswith("[]"):
        kinds = (kind[:-2],)
    elif call.member == "then":
        kinds = (kind,)
    elif call.member in ("on", "once", "waitForEvent") and kind and args and isinstance(args[0], str):
        kinds = (_EVENTS.get(args[0], ""),)
    elif kind:
        kinds = _CALLBACKS.get(call.member, ())
    given: list[Value] = [Ref(f"{call.path}.given", call, "given", None, one) for one in (*kinds, "", "", "")]
    if kind and call.member in IN_PAGE and len(args) > 1:
        given[1 if kind == "locator" else 0] = args[1]
    return given


def is_handle(value: Value) -> bool:
    """Whether a value exists only in Playwright: a page, a locator, or a page object."""
    if isinstance(value, Instance):
        return bool(value.label) or any(isinstance(part, Ref) and part.kind for part in value.props.values())
    return isinstance(value, Ref) and bool(value.kind)
