"""Whether the page runtime implements a call, by the runtime's own list."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Obj, Ref
from migrator.runtime import package


def _unsupported(capability: str, what: str) -> Obstacle:
    message = f"the page runtime does not implement {what}"
    return Obstacle(
        f"page-runtime:{capability}", "rule", message, "Add the feature to the runtime, or avoid using it."
    )


class Coverage:
    def __init__(self, api_files: Sequence[str]) -> None:
        self.api: dict[str, dict[str, dict[str, Any]]] = {}
        for name in api_files:
            for kind, members in json.loads(package.source(name)).items():
                for member, entry in members.items() if isinstance(members, dict) else ():
                    known = self.api.setdefault(kind, {}).get(member, {})
                    events = [*known.get("events", []), *entry.get("events", [])]
                    self.api[kind][member] = known | entry | ({"events": events} if events else {})

    def missing(self, call: Call) -> Iterator[Obstacle]:
        kind = _kind(call)
        if not kind:
            return
        entry = self.api.get(kind, {}).get(call.member)
        if entry is None:
            yield _unsupported(call.name if kind in self.api else kind, f"`{call.name}`")
            return
        event = call.args[0] if call.args and "events" in entry else None
        if isinstance(event, str) and event not in entry["events"]:
            yield _unsupported(f"event-{event}", f'the "{event}" event')
        index = entry.get("optionsAt")
        options = call.args[index] if index is not None and index < len(call.args) else None
        for key in options.props if isinstance(options, Obj) and "options" in entry else ():
            if key not in entry["options"] and not key.startswith("..."):
                yield _unsupported(call.name, f"the option `{key}` of `{call.name}`")


def _kind(call: Call) -> str:
    if call.is_matcher:
        return "matcher"
    kind, _, member = call.name.partition(".")
    if call.function or "." in member or member == "then":
        return ""
    return kind if kind == "test" or (isinstance(call.receiver, Ref) and call.receiver.kind == kind) else ""
