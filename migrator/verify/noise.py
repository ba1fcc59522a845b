"""Whether two engines saw the same, apart from what changes from one run to the next."""

import re
from collections.abc import Iterable
from itertools import takewhile

_NOISE = re.compile(
    r"""(?ix)
      \d{4}-\d\d-\d\d[T ]\d\d(:|%3A)\d\d((:|%3A)\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?  # A moment.
    | (?<!\d)\d\d?:\d\d(?!\d)(:\d\d(\.\d+)?)?(\s?[AP]M\b)?  # A time of day.
    | (?<![\d.])\d+(\.\d+)?\s?(ms|s|secs?|seconds?)\b  # A duration.
    | (?<!\d)1\d{9}(\d{3})?(?!\d)  # Seconds or milliseconds since 1970.
    | [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}
    | \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{12,}\b
    | :r[0-9a-z]+: | «r[0-9a-z]+» | _r_[0-9a-z]+_ | \b(mui|v|reka|radix)-\d+\b  # A generated id.
    | \b(localhost|127\.0\.0\.1):\d+
    """
)
_WORD = re.compile(r"[\w.*+%-]+")


def agree(ours: Iterable[str | None], theirs: Iterable[str | None]) -> bool:
    """Each side gives what it saw in each of its runs. None is unknown, and agrees with anything.

    A word that one side changes between its own runs is random, so the other side may have any word there.
    """
    one, other = ({_NOISE.sub("*", text) for text in side if text is not None} for side in (ours, theirs))
    if not one or not other or one & other:
        return True
    sides = [[_WORD.findall(text) for text in side] for side in (one, other)]
    if len({len(words) for side in sides for words in side}) == 1 and len(one | other) > 2:
        columns = zip(*(map(set, zip(*side, strict=True)) for side in sides), strict=True)
        return all(here == there or len(here) > 1 or len(there) > 1 for here, there in columns)
    return (len(one) > 1 and len(other) > 1) or _fits(one, other) or _fits(other, one)


def _fits(varying: set[str], texts: set[str]) -> bool:
    """Whether a text starts and ends with the words that stay the same in `varying`."""
    if len(varying) < 2:
        return False
    start = re.sub(r"[\w.-]*\Z", "", _common_start(varying))
    end = re.sub(r"\A[\w.-]*", "", _common_start(text[::-1] for text in varying)[::-1])
    return any(text.startswith(start) and text.endswith(end) for text in texts)


def _common_start(texts: Iterable[str]) -> str:
    columns = zip(*texts, strict=False)
    return "".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
