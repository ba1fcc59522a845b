"""The last line of a generated file: where it came from, and whether anyone has edited it since."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace

from migrator.codemod.output import skip_marks
from migrator.errors import InputError
from migrator.model import PlannedTest
from migrator.project.files import STAMP_LINE, plain, saved_like

VERSION = 1


@dataclass(frozen=True, slots=True)
class Stamp:
    # The spec, the target and the file name that the planner prefers. All empty for support code.
    spec: str = ""
    target: str = ""
    name: str = ""
    # A digest of the title and fingerprint of each source test.
    tests: tuple[str, ...] = ()
    # Digests of the text before the formatter, and of the text above the stamp.
    rendered: str = ""
    content: str = ""
    # For a helper file: the digest of the whole source module, which adding helpers does not change.
    whole: str = ""
    # The titles and fingerprints of the file's tests, once prune has released the file.
    released: tuple[tuple[str, str], ...] = ()
    # Fields that a later version of migrate wrote. They are preserved, and otherwise ignored.
    unknown: dict[str, object] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Stamped:
    """A generated file as it is on disk."""

    text: str
    body: str
    stamp: Stamp

    @property
    def edited(self) -> bool:
        return digest(self.body) != self.stamp.content

    @property
    def hold(self) -> skip_marks.Hold:
        return skip_marks.read(plain(self.text))


def digest(text: str, length: int = 12) -> str:
    """Ignores the line endings, BOM and trailing white space that git or an editor may change."""
    return hashlib.sha256(plain(text).rstrip().encode("utf-8", "surrogatepass")).hexdigest()[:length]


def source_digest(title: str, fingerprint: str) -> str:
    return digest(f"{title}\0{fingerprint}", 8)


def stamped(body: str, stamp: Stamp, *, like: str | None = None, hold: skip_marks.Hold | None = None) -> str:
    """The body with its stamp, and the line endings, BOM and held-back tests of the text that it replaces."""
    held = skip_marks.applied(plain(body), hold or skip_marks.read(plain(like or "")), stamp.target)
    fields = {
        key: value for key, value in asdict(stamp).items() if value and key != "unknown"
    } | stamp.unknown
    # ASCII JSON has no character that could end the comment.
    text = f"{held.rstrip()}\n\n// migrate:{VERSION} {json.dumps(fields, separators=(',', ':'))}\n"
    return saved_like(body if like is None else like, text)


def without_stamp(text: str) -> str:
    """The text without its stamp, held-back marks, BOM and CRLF. Releasing a file does not change this."""
    return STAMP_LINE.sub("", skip_marks.lifted(plain(text))).rstrip() + "\n"


def identity(text: str) -> str:
    """The text that test results depend on. Adding helpers for other tests does not change it."""
    found = parse(text)
    return found.stamp.whole if found and found.stamp.whole and not found.edited else without_stamp(text)


def parse(text: str, path: str = "") -> Stamped | None:
    """None for a file that we did not generate, or whose stamp is damaged: we leave both alone."""
    source = plain(text)
    if "// migrate:" not in source or not (lines := list(STAMP_LINE.finditer(source))):
        return None
    line = lines[-1]
    if int(line[1]) > VERSION:
        message = f"written by a newer migrate (stamp version {line[1]}); upgrade migrate"
        raise InputError(message, path, source.count("\n", 0, line.start()) + 1)
    try:
        fields = json.loads(line[2])
        tests = tuple(map(str, fields.pop("tests", ())))
        released = tuple((str(title), str(mark)) for title, mark in fields.pop("released", ()))
        keys = ("spec", "target", "name", "rendered", "content", "whole")
        texts = {key: str(fields.pop(key, "")) for key in keys}
        stamp = Stamp(**texts, tests=tests, released=released, unknown=fields)
    except (ValueError, TypeError, RecursionError):
        return None
    return Stamped(text, skip_marks.lifted(source[: line.start()] + source[line.end() :]), stamp)


def with_holds(tests: Iterable[PlannedTest], files: Mapping[str, Stamped]) -> tuple[PlannedTest, ...]:
    """Sets each test's `held_back` from the marks in these files."""
    held = {(path, name) for path, file in files.items() for name in file.hold.names}
    return tuple(
        replace(test, held_back=(test.output, " > ".join(test.vitest_path)) in held)
        if test.output in files
        else test
        for test in tests
    )
