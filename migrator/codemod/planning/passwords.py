"""The passwords that a test spells out. They must be masked even if no browser ever types them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from migrator.codemod.mapping.browser import locator_steps
from migrator.codemod.reader.scope import Call, all_calls
from migrator.codemod.reader.specs import SourceTest
from migrator.project.masking.detection import is_password_field

_TYPING = {"fill", "type", "pressSequentially"}


def passwords_of(test: SourceTest) -> tuple[str, ...]:
    inner = (password for call in test.calls if call.children for password in _below(call.children))
    return tuple(dict.fromkeys([*_typed(test.calls), *inner]))


@lru_cache(maxsize=256)
def _below(calls: tuple[Call, ...]) -> tuple[str, ...]:
    """Cached, since tests that call a method with the same arguments share its trace."""
    return tuple(_typed(list(all_calls(calls))))


def _typed(calls: Sequence[Call]) -> Iterator[str]:
    for call in (call for call in calls if call.member in _TYPING and not call.function):
        texts = [each for each in call.args if isinstance(each, str)]
        # `page.fill` takes a selector first.
        field, typed = (texts[:1], texts[1:]) if call.name.startswith("page.") else ([], texts)
        if any(map(is_password_field, [*field, *(word for _, word in locator_steps(call.receiver))])):
            yield from typed
