"""Playwright's `defineConfig`, which merges each argument over the previous one."""

from collections.abc import Sequence
from functools import reduce

from migrator.codemod.reader.values import UNDEFINED, Arr, Obj, Value, spread


def define_config(configs: Sequence[Value]) -> Value:
    return reduce(_merged, (_joined(each) for each in configs), Obj({})) if len(configs) != 1 else configs[0]


def _joined(*parts: Value) -> Obj:
    made = Obj({})
    for part in parts:
        spread(made, part)
    return made


def _overlaid(first: Obj, second: Obj, *merging: str) -> Obj:
    made = _joined(first, second)
    for key in merging:
        if key in made.props:
            made.props[key] = _joined(first.props.get(key), second.props.get(key))
    return made


def _projects(config: Obj) -> list[Value]:
    value = config.props.get("projects", UNDEFINED)
    return list(value.items) if isinstance(value, Arr) else [] if value is UNDEFINED else [value]


def _merged(first: Obj, second: Obj) -> Obj:
    made, projects = _overlaid(first, second, "expect", "use", "build"), _projects(first)
    places = {each.props.get("name"): at for at, each in enumerate(projects) if isinstance(each, Obj)}
    for project in _projects(second):
        if isinstance(project, Obj) and (at := places.get(project.props.get("name"))) is not None:
            projects[at] = _overlaid(_joined(projects[at]), project, "use")
        else:
            projects.append(project)
    made.props["projects"] = Arr(projects)
    return made
