"""The remote hosts that a test's code names, and the hosts that the test points the app at."""

import ipaddress
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.playwright_types import IN_PAGE
from migrator.codemod.reader.scope import Call, all_calls
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.values import Arr, Func, Obj, Ref, Value, ingredients
from migrator.codemod.syntax.uses import strings_in
from migrator.model import Gap, PlannedTest

_NAME = r"[\w-]+(?:\.[\w-]+)+|\[[\da-f:.]+\]"
_IN_URL = re.compile(rf"(?i)(?<=\w)://(?:[^\s/@]*@)?({_NAME})")
_ALONE = re.compile(rf"(?i)({_NAME})(?::\d+)?(?:/\S*)?")
_POINTS_OUTSIDE = Obstacle(
    "outside-host",
    "spec",
    "the app is pointed at {}, so the test verifies only with --allow-network",
    "Serve the same data from this machine, or pass --allow-network.",
    blocking=False,
)


class HostFinder:
    """Finds the hosts for the tests of one spec, which share most of their calls."""

    def __init__(self) -> None:
        self.notices: list[str] = []
        self._named: dict[Call, list[str]] = {}
        self._pointed_at: dict[Call, list[str]] = {}

    def added_to(self, entry: PlannedTest, test: SourceTest) -> PlannedTest:
        """A file name may be mistaken for a host. A named host matters only if a request is sent to it."""
        if entry.status != "migrated":
            return entry
        fixtures = [call for run in test.fixtures.values() for call in run.calls]
        named: set[str] = set()
        pointed: dict[str, Gap] = {}
        for call in all_calls([*fixtures, *test.settings, *test.calls]):
            if not call.args:
                continue
            if call not in self._named:
                self._named[call] = _outside(_texts_given(call), _IN_URL, _ALONE)
                environment = _environment_set(call)
                self._pointed_at[call] = _outside(_texts(environment), _IN_URL) if environment else []
            named.update(self._named[call])
            for host in self._pointed_at[call]:
                pointed.setdefault(host, _POINTS_OUTSIDE.saying(host).at(call))
        gaps = (*entry.gaps, *pointed.values())
        self.notices += (f"{gap.file}:{gap.line}: {gap.message}." for gap in pointed.values())
        return replace(entry, gaps=gaps, named_hosts=tuple(sorted(named)), pointed_hosts=tuple(pointed))


def _environment_set(call: Call) -> list[Value]:
    """The environment values that the call sets, for the test's process or for a child process."""
    first = call.args[0] if call.args else None
    if call.name.startswith("=process.env"):
        return [first]
    if call.name == "Object.assign" and isinstance(first, Ref) and first.path == "process.env":
        return list(call.args[1:])
    return [arg.props["env"] for arg in call.args if isinstance(arg, Obj) and "env" in arg.props]


def _texts_given(call: Call) -> Iterator[str]:
    for arg in call.args:
        if isinstance(arg, str):
            yield arg
        elif isinstance(arg, Func):
            yield from strings_in(arg.node) if call.member in IN_PAGE else ()
        # A locator's texts were read when it was made.
        elif not isinstance(arg, Ref) or not arg.kind:
            yield from _texts([arg])


def _texts(values: list[Value]) -> Iterator[str]:
    return (each for each in ingredients(Arr(values)) if isinstance(each, str))


def _outside(
    texts: Iterable[str], inside: re.Pattern[str], whole: re.Pattern[str] | None = None
) -> list[str]:
    found = []
    for text in texts:
        found += inside.findall(text)
        if whole and (match := whole.fullmatch(text)):
            found.append(match[1])
    return [host for host in (each.strip("[]").lower() for each in found) if not _is_local(host)]


def _is_local(host: str) -> bool:
    """Must match playwright/scripts/loopback-only.cjs."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
