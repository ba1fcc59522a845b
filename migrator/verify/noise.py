"""Whether two engines saw the same value, apart from what changes from one run to the next."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from migrator.project.masking.mask import comparable

_BETWEEN_WORDS = re.compile(r"(?:%[0-9A-F]{2}|[^\w.*-])+")


def agree(ours: Iterable[str | None], theirs: Iterable[str | None]) -> bool:
    """Each side gives what it saw in each of its runs. None is unknown, and agrees with anything.

    A word that one side changes between its own runs is random, so the other side may have any word there.
    """
    one, other = ({comparable(text) for text in side if text is not None} for side in (ours, theirs))
    if not one or not other or one & other:
        return True
    here, there = ([_words(text) for text in sorted(side)] for side in (one, other))
    if len({len(words) for words in here + there}) == 1 and len(one | other) > 2:
        columns = zip(*(map(set, zip(*side, strict=True)) for side in (here, there)), strict=True)
        return all(a == b or len(a) > 1 or len(b) > 1 for a, b in columns)
    return _fits(here, there) or _fits(there, here)


def _words(text: str) -> list[str]:
    return [word for word in _BETWEEN_WORDS.split(text) if word]


def _fits(varying: list[list[str]], texts: list[list[str]]) -> bool:
    """Whether a text has the words that stay the same in `varying`, whatever is between them."""
    if len(varying) < 2:
        return False
    first, last = (["^", *words, "$"] for words in (varying[0], varying[-1]))
    blocks = SequenceMatcher(None, first, last, autojunk=False).get_matching_blocks()[:-1]
    # Two random passages may share a single word by chance.
    kept = [first[at : at + size] for at, _, size in blocks if size > 1]
    return any(_has_in_order(f" {' '.join(['^', *words, '$'])} ", kept) for words in texts)


def _has_in_order(text: str, passages: list[list[str]]) -> bool:
    for words in passages:
        _, found, rest = text.partition(f" {' '.join(words)} ")
        if not found:
            return False
        text = f" {rest}"
    return True
