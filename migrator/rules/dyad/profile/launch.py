"""The environment that the Electron fixture and a test's launch hook give the app."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.values import UNDEFINED, Func, Obj, Unknown, truth
from migrator.model import Gap

_HOOKS = ("preLaunchHook", "postLaunchHook")
_ENV = "=process.env."
_HOOK = Obstacle(
    "launch-hook",
    "harness",
    "the launch hook does more than set constant environment variables",
    "Give the harness a hook that runs on its user-data folder before the database and settings are made.",
)
_OPTION = Obstacle("unknown-option", "rule", "no rule knows the launch option `{}`", "Use the DOM target.")


@dataclass
class Launch:
    env: dict[str, str] = field(default_factory=dict)
    # The hook's variables that point at the fake server, each with its path there.
    url_env: dict[str, str] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)


def read_launch(test: SourceTest) -> Launch:
    launch = Launch()
    given = test.fixtures.get("electronConfig")
    config = given.value if given else Obj({})
    if not isinstance(config, Obj) or config.open:
        launch.gaps.append(_OPTION.saying("electronConfig").at(test.declaration.call))
        return launch
    for key, value in config.props.items():
        if (key in _HOOKS and not isinstance(value, Func)) or (
            key not in _HOOKS and truth(value) is not False
        ):
            launch.gaps.append(_OPTION.saying(key).at(test.declaration.call))
    before, after = (config.props.get(name) for name in _HOOKS)
    ran = set()
    for call in (call for run in test.fixtures.values() for call in _launch_calls(run.calls)):
        if call.function and call.function in (before, after):
            ran.add(call.function)
            for inner in call.descendants():
                _hook_call(launch, inner, restores=call.function is after)
        elif call.name.startswith(_ENV) and call.certain and isinstance(call.args[0], str):
            launch.env[call.member] = call.args[0]
    if any(isinstance(hook, Func) and hook not in ran for hook in (before, after)):
        launch.gaps.append(_HOOK.at(test.declaration.call))
    return launch


@lru_cache(maxsize=64)
def _launch_calls(calls: tuple[Call, ...]) -> list[Call]:
    """The calls that may be a hook or set a variable. Cached: most tests share their fixtures' traces."""
    return [call for call in _fixture_calls(calls) if call.function or call.name.startswith(_ENV)]


def _fixture_calls(calls: tuple[Call, ...]) -> Iterator[Call]:
    """A fixture's calls and those of its own helpers, but not those of the hooks that it was handed."""
    for call in calls:
        yield call
        if call.function and call.function.scope.module is call.module and not call.is_method:
            yield from _fixture_calls(call.children)


def _hook_call(launch: Launch, call: Call, *, restores: bool) -> None:
    if call.function:
        return
    if not call.name.startswith(_ENV):
        launch.gaps.append(_HOOK.at(call))
        return
    value = call.args[0]
    if restores:
        # The test's process ends, and its environment with it.
        return
    launch.env.pop(call.member, None)
    if call.certain and isinstance(value, str):
        launch.env[call.member] = value
    elif call.certain and (path := _fake_server_path(value)) is not None:
        launch.url_env[call.member] = path
    elif value is not UNDEFINED or not call.certain:
        launch.gaps.append(_HOOK.at(call))


def _fake_server_path(value: object) -> str | None:
    """The path in `http://localhost:${port}/path`."""
    pieces = value.sources if isinstance(value, Unknown) and value.is_template else ()
    if len(pieces) not in (2, 3) or not re.fullmatch(r"http://(localhost|127\.0\.0\.1):", str(pieces[0])):
        return None
    path = pieces[2] if len(pieces) == 3 else ""
    return path if isinstance(path, str) else None
