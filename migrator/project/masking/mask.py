"""Replaces each secret with a salted digest. Equal values stay equal, so runs still compare."""

import base64
import hashlib
import html
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus, unquote

import msgspec

from migrator.project.masking import detection
from migrator.project.masking.secret_files import in_files
from migrator.project.masking.volatile import without_noise

MEMORY_FILE = ".migrate/verify/masks.json"
# The first half is the digest of the secret without times and ids. The second is that of the whole secret.
MASKED = re.compile(r"\*\*\*[0-9a-f]{12}")

Data = TypeVar("Data")

# The fields of a run that contain what a test or the app said. The others are names, which must stay.
_STEP_FIELDS = {"target", "args", "element", "label", "value"}
_MESSAGES = {"errors", "hook_errors", "unhandled", "message", "text", *_STEP_FIELDS}
# These must come back byte for byte, so only known secrets are masked in them.
_RECORDINGS = {"snapshots", "actual"}
# Masking one of these would give it away, and make every message unreadable.
_COMMON_WORDS = {"test", "tests", "password", "true", "false", "none", "null", "undefined"}
# A shorter secret counts only as a word of its own.
_DISTINCT = 8
# A truncated secret is masked too. From this length on, the prefix then counts as a secret itself.
_PREFIX = 12
_ELLIPSIS = re.compile(r"…|\.\.\.")
# Playwright truncates the text in a locator that it suggests, and adds no ellipsis.
_SUGGESTED_LOCATOR = re.compile(r"\baka .*")
_END_OF_LOCATOR_TEXT = re.compile(r"'(?:\)| \})")
_CUT = re.compile(f"{_ELLIPSIS.pattern}|{_END_OF_LOCATOR_TEXT.pattern}|$", re.MULTILINE)
_WORD_START = re.compile(r"(?<![^\W_])(?=\S)")
_REMEMBERED = 500

_masks: dict[Path, "Mask"] = {}


class Memory(msgspec.Struct):
    """Lets a later run recognise a secret without running the test that revealed it."""

    version: int = 1
    salt: str = msgspec.field(default_factory=lambda: secrets.token_hex(16))
    # The length of the secret behind each mask, oldest first.
    lengths: dict[str, int] = {}


def mask_for(root: Path, *, refresh: bool = False) -> "Mask":
    """The one mask of a project. `refresh` looks at the variables and files again."""
    if root not in _masks or refresh:
        _masks.setdefault(root, Mask(root)).look_around()
    return _masks[root]


def comparable(text: str) -> str:
    """The text without run-to-run noise. A mask keeps its stable half, so real differences still show."""
    return without_noise(MASKED.sub(lambda found: f"{found[0][:9]}x", text))


class Mask:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.memory = Memory()
        with suppress(OSError, msgspec.DecodeError):
            self.memory = msgspec.json.decode((root / MEMORY_FILE).read_bytes(), type=Memory)
        # Each spelling of each secret, by its mask.
        self._known: dict[str, str] = {}
        self._short_prefixes: set[str] = set()

    def look_around(self) -> None:
        self.learn_named(os.environ.items())
        self.learn(in_files(self._root))

    def learn_named(self, values: Iterable[tuple[str, str]]) -> None:
        self.learn(secret for name, value in values for secret in detection.in_named_value(name, value))

    def learn(self, found: Iterable[str]) -> None:
        for secret in set(found):
            for form in () if MASKED.search(secret) else _spellings(secret):
                if len(form) >= detection.SHORTEST_PASSWORD and form not in _COMMON_WORDS:
                    self._known[self._digest(form)] = form
                    self._short_prefixes.update(_short_prefixes(form))

    def learn_from(self, run: object) -> None:
        """From the messages and steps of a run, in its JSON form."""
        parts = list(_fields(run))
        self.learn(text for part in parts for _, typed in _password_steps(part) for text in typed)
        self.learn(detection.in_text("\n".join(_texts(parts, _MESSAGES))))

    def text(self, text: str) -> str:
        self.learn(detection.in_text(text))
        return self._in_context(self.known_in(text))

    def known_in(self, text: str) -> str:
        """For code and recordings, where text that looks like a header need not be one."""
        return self._replaced(text, self._present(text))

    def occurs_in(self, text: str) -> bool:
        is_whole = any(secret[:_PREFIX] in text for secret in self._known.values())
        return is_whole or any(self._truncated_spans(text))

    def run(self, data: Data) -> Data:
        """Masks, in place, the JSON form of a runner's result, or of any value that contains results."""
        self.learn_from(data)
        parts = list(_fields(data))
        present = self._present("\n".join(_texts(parts, _MESSAGES | _RECORDINGS)))

        def masked(key: str, item: Any) -> Any:
            if isinstance(item, list | tuple):
                return [masked(key, each) for each in item]
            if not isinstance(item, str):
                return item
            item = self._replaced(item, present)
            return item if key in _RECORDINGS else self._in_context(item)

        # A key or a short password is too common to look for elsewhere.
        for step, typed in [found for part in parts for found in _password_steps(part)]:
            for text in (text for text in typed if 0 < len(text) < detection.SHORTEST_PASSWORD):
                step["args"] = (step.get("args") or "").replace(json.dumps(text), f'"{self._digest(text)}"')
        for part in parts:
            part.update({key: masked(key, part[key]) for key in part.keys() & (_MESSAGES | _RECORDINGS)})
        return data

    def revealed(self, text: str, sources: Iterable[str]) -> str | None:
        """The text with its secrets restored. None unless each is already known, or occurs in `sources`."""
        masks = self.memory.lengths.keys() & MASKED.findall(text)
        for source in sources if masks else ():
            self._recognise(source)
        if not masks <= self._known.keys():
            return None
        return MASKED.sub(lambda found: self._known.get(found[0], found[0]), text)

    def _digest(self, secret: str) -> str:
        return f"***{self._hash(without_noise(secret))}{self._hash(secret)}"

    def _hash(self, text: str) -> str:
        data, key = text.encode("utf-8", "surrogatepass"), self.memory.salt.encode()[:64]
        return hashlib.blake2b(data, key=key, digest_size=3).hexdigest()

    def _recognise(self, text: str) -> None:
        unknown = {mask: length for mask, length in self.memory.lengths.items() if mask not in self._known}
        halves = {mask[-6:] for mask in unknown}
        starts = [found.start() for found in _WORD_START.finditer(text)] if unknown else []
        for length in set(unknown.values()):
            words = {
                text[at : at + length] for at in starts if not text[at + length : at + length + 1].isalnum()
            }
            likely = [word for word in words if self._hash(word) in halves]
            self.learn([word for word in likely if self._digest(word) in unknown])

    def _present(self, text: str) -> list[str]:
        self._recognise(text)
        return sorted(
            (each for each in self._known.values() if each[:_PREFIX] in text), key=len, reverse=True
        )

    def _replaced(self, text: str, present: list[str]) -> str:
        for secret in present:
            if secret[:_PREFIX] in text:
                text = self._without(text, secret)
        return text

    def _without(self, text: str, secret: str) -> str:
        start = re.escape(secret[:_PREFIX])
        if len(secret) < _DISTINCT:
            # Not in a longer word or in a path.
            start = rf"(?:(?<=%[0-9A-F]{{2}})|(?<![\w/-])(?<!\w\.)){start}(?![\w/-]|\.\w)"
        pieces, done = [], 0
        for found in re.finditer(f"({MASKED.pattern})|{start}", text):
            at = found.start()
            shown = os.path.commonprefix([secret, text[at : at + len(secret)]])  # noqa: RUF071
            if not found[1] and at >= done and (shown == secret or _CUT.match(text, at + len(shown))):
                pieces += [text[done:at], self._remembered(shown)]
                done = at + len(shown)
        return "".join([*pieces, text[done:]])

    def _in_context(self, text: str) -> str:
        """For the secrets that are too short to look for elsewhere."""
        pieces, done = [], 0
        named = [(start, end) for start, end, _ in detection.spans(text)]
        for start, end in sorted(
            [*named, *self._truncated_spans(text)], key=lambda span: (span[0], -span[1])
        ):
            if done <= start < end and not MASKED.search(text, start, end):
                pieces += [text[done:start], self._digest(text[start:end])]
                done = end
        return "".join([*pieces, text[done:]])

    def _truncated_spans(self, text: str) -> Iterator[tuple[int, int]]:
        for end in _truncation_points(text):
            starts = range(max(end - _PREFIX + 1, 0), end)
            yield from ((start, end) for start in starts if text[start:end] in self._short_prefixes)

    def _remembered(self, secret: str) -> str:
        mask, lengths = self._digest(secret), self.memory.lengths
        self._known[mask] = secret
        lengths[mask] = lengths.pop(mask, len(secret))
        if len(lengths) > _REMEMBERED:
            del lengths[next(iter(lengths))]
        return mask


def _spellings(secret: str) -> set[str]:
    """The secret as it appears in a page's text, JSON, YAML, HTML, a URL, a form and Base64."""
    secret = secret.encode("utf-8", "replace").decode()
    lines = {line.strip() for line in secret.splitlines() if len(line.strip()) >= _DISTINCT}
    forms = set[str]()
    for text in {secret, secret.strip(), " ".join(secret.split()), unquote(secret), *lines}:
        in_json = json.dumps(text, ensure_ascii=False)[1:-1]
        forms |= {text, in_json, json.dumps(text)[1:-1], json.dumps(in_json, ensure_ascii=False)[1:-1]}
        forms |= {
            text.replace("'", "\\'"),
            text.replace("'", "''"),
            re.sub(r"[`\\]|\$(?=\{)", r"\\\g<0>", text),
        }
        forms |= {html.escape(text), html.escape(text, quote=False), quote(text, safe="")}
        forms |= {quote(text, safe="!'()*"), quote_plus(text, safe="*").replace("~", "%7E")}
    data = secret.encode()
    # Base64 takes three bytes at a time, and the secret may start at any of them.
    wholes = (data[start:][: (len(data) - start) // 3 * 3] for start in range(3))
    return forms | {base64.b64encode(whole).decode() for whole in wholes if len(whole) >= _DISTINCT}


def _short_prefixes(secret: str) -> Iterator[str]:
    prefixes = (secret[:length] for length in range(detection.SHORTEST_PASSWORD, _PREFIX))
    return (prefix for prefix in prefixes if prefix.lower() not in _COMMON_WORDS)


def _truncation_points(text: str) -> Iterator[int]:
    yield from (found.start() for found in _ELLIPSIS.finditer(text))
    for locator in _SUGGESTED_LOCATOR.finditer(text):
        yield from (found.start() for found in _END_OF_LOCATOR_TEXT.finditer(text, *locator.span()))


def _password_steps(part: dict[str, Any]) -> Iterator[tuple[dict[str, Any], list[str]]]:
    return detection.in_steps(part.get("steps") or part.get("inner") or ())


def _fields(data: object) -> Iterator[dict[str, Any]]:
    pending = [data]
    for item in pending:
        if isinstance(item, dict):
            yield item
            pending += item.values()
        elif isinstance(item, list | tuple):
            pending += item


def _texts(parts: Iterable[dict[str, Any]], keys: set[str]) -> Iterator[str]:
    for value in (part[key] for part in parts for key in part.keys() & keys):
        yield from (
            each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str)
        )
