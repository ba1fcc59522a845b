"""What counts as a secret: by its name, or by the text around it."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

# Below these lengths, a value recurs by chance. People choose short passwords; programs make long tokens.
SHORTEST_PASSWORD = 4
_SHORTEST_KEY = 6
_SHORTEST_COOKIE = 8

_PASSWORD = r"passw(?:or)?d|passphrase|passcode"
_PASSWORD_NAME = re.compile(rf"(?i){_PASSWORD}|(^|[\W_])pass($|[\W_])|[\W_]pwd?$")
_KEY_NAME = re.compile(
    r"(?i)token|secret|credential|private|jwt|webhook|session|cookie|signature|bearer|mnemonic|seed_?phrase"
    r"|(key|auth|dsn|salt|[\W_](pat|pin|sk)|otp)s?($|[\W_])"
)
# These name where a secret is, or whose it is.
_PLAIN_NAME = re.compile(
    r"(?i)^XDG_|^DESKTOP_|^GIT_CONFIG_KEY"
    r"|(^|[\W_])(ur[il]|file|path|dir|sock|type|env|host|port|name|user|domain)$"
)
_ENDS_IN_SECRET = (
    rf"[\w.-]{{0,40}}?(?:(?:{_PASSWORD})\w{{0,16}}"
    r"|pwd|token|secret|jwt|session_?id|(?:api|access|private)[_-]?key)"
)
_FIELD_LABEL = re.compile(rf"(?i){_PASSWORD}|pwd|secret|api.?key|\btoken\b")
_TYPING = re.compile(r"(not\.)?(fill|type|pressSequentially|insertText|toHaveValue)")

# In each, the group is the secret.
_PASSWORD_CONTEXTS = (
    re.compile(r"://[^\s/:@]*:([^\s/@]+)@"),
    re.compile(rf'(?im)textbox "[^"\n]*(?:{_PASSWORD})[^"\n]*"(?: \[[^\]\n]*\])*\'?: "?([^\n]+?)"?$'),
    re.compile(r'<input(?=[^<>]*\btype="password")[^<>]*?\bvalue="([^"]+)"'),
)
_TOKEN_CONTEXTS = (
    re.compile(
        r"\b((?:[sr]k[_-](?:live|test|ant|proj)|gh[opsu]|github_pat|xox[abp]|glpat|npm)[_-][\w-]{12,})"
    ),
    # A cookie, as `context.cookies()` gives it.
    re.compile(r'"httpOnly": ?(?:true|false)[^{}]{0,400}?"value": ?"([^"]+)"'),
    re.compile(r"\bBearer ([\w.~+/=-]{8,})"),
    re.compile(r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    re.compile(rf'(?i)"{_ENDS_IN_SECRET}\\?": ?\\?"([^"\\\n]+)\\?"'),
    re.compile(rf"(?i)(?<=[?&#\s]){_ENDS_IN_SECRET}=([^\s&\"'\\]+)"),
)
_HEADER = re.compile(
    r"""(?im)(?:^[ \t+-]*|["'])((?:set-)?cookie|(?:proxy-)?authorization|x-[\w-]*(?:key|token|secret|auth))"""
    r"""\\?["']?: ?\\?["']?([^\n"'\\]+)"""
)
_COOKIE_VALUE = re.compile(r'(?:^|[;\n])\s*[^=;\s]+="?([^;"\n]+)')
_WORD = re.compile(r"\S+")
_SCHEME = re.compile(r"(?:[A-Za-z][\w-]* )?")


def in_named_value(name: str, value: str) -> Iterator[str]:
    """The secrets in a variable, a header, a field or an entry of a page's storage."""
    yield from in_text(value)
    if name == "storageState":
        yield from _in_storage_state(_parsed(value))
    elif re.fullmatch(r"(?i)(set-)?cookie|(proxy-)?authorization", name):
        parts = (value[start:end] for start, end in _header_spans(name, value))
        yield from (part for part in parts if len(part) >= _SHORTEST_COOKIE)
        if value.startswith("Basic "):
            with suppress(ValueError):
                yield base64.b64decode(value[6:]).decode().partition(":")[2]
    elif _PLAIN_NAME.search(name) and "webhook" not in name.lower():
        return
    elif _PASSWORD_NAME.search(name) or (
        _KEY_NAME.search(name) and len(value) >= _SHORTEST_KEY and (name.isupper() or " " not in value)
    ):
        yield value


def in_text(text: str) -> Iterator[str]:
    """The secrets that their context reveals, if long enough to search for elsewhere."""
    return (text[start:end] for start, end, shortest in spans(text) if end - start >= shortest)


def spans(text: str) -> Iterator[tuple[int, int, int]]:
    """The start and end of each secret, and the least length at which its kind is searched for elsewhere."""
    for found in (found for each in _PASSWORD_CONTEXTS for found in each.finditer(text)):
        yield *found.span(1), SHORTEST_PASSWORD
    tokens = [found.span(1) for each in _TOKEN_CONTEXTS for found in each.finditer(text)]
    for header in _HEADER.finditer(text):
        tokens += ((header.start(2) + a, header.start(2) + b) for a, b in _header_spans(*header.groups()))
    # Word by word, so that a random word does not keep its neighbours from being compared.
    yield from ((*word.span(), _SHORTEST_COOKIE) for token in tokens for word in _WORD.finditer(text, *token))


def is_password_field(description: str) -> bool:
    """By a locator, a label or an element's tag."""
    return _FIELD_LABEL.search(description) is not None


def in_steps(steps: Iterable[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Each traced step that typed into a password field or read from one, with that text."""
    has_focus = False
    for step in steps:
        arguments = _parsed(step.get("args") or "")
        texts = [each for each in arguments if isinstance(each, str)] if isinstance(arguments, list) else []
        # `page.fill` takes a selector first. The keyboard has no field of its own.
        field = [step.get("target") or "", (step.get("element") or "").partition(" in <")[0], *texts[:-1]]
        is_password = any(map(is_password_field, field)) if any(field) else has_focus
        is_character = step.get("name") == "press" and [len(text) for text in texts[-1:]] == [1]
        is_typing = is_character or bool(_TYPING.fullmatch(step.get("name", "")))
        if is_password and is_typing:
            yield step, [*texts[-1:], step.get("value") or ""]
        if step.get("kind") == "action":
            has_focus = is_password and (is_typing or any(field))


def _header_spans(name: str, value: str) -> list[tuple[int, int]]:
    if name.lower() == "cookie":
        return [found.span(1) for found in _COOKIE_VALUE.finditer(value)]
    if name.lower() == "set-cookie":
        # What follows a semicolon is an attribute.
        return [found.span(1) for found in _COOKIE_VALUE.finditer(value) if found[0][0] != ";"]
    scheme = _SCHEME.match(value)
    return [(scheme.end() if scheme else 0, len(value.rstrip()))]


def _in_storage_state(state: object) -> Iterator[str]:
    pending = [state]
    for item in pending:
        if isinstance(item, list):
            pending += item
        elif isinstance(item, dict):
            pending += item.values()
            if isinstance(value := item.get("value"), str):
                yield from in_named_value(str(item.get("name", "")), value)
                yield from [value] if len(value) >= _SHORTEST_COOKIE else []


def _parsed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None
