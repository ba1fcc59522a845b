"""The parts of a text that change from one run to the next, whatever the app does."""

import re

_NOISE = re.compile(
    r"""(?ix)
      \d{4}-\d\d-\d\d[T ]\d\d(:|%3A)\d\d((:|%3A)\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?  # A moment.
    | (?<!\d)\d\d?:\d\d(?!\d)(:\d\d(\.\d+)?)?(\s?[AP]M\b)?  # A time of day.
    | (?<![\d.])\d+(\.\d+)?\s?(ms|s|secs?|seconds?)\b  # A duration.
    | (?<!\d)1\d{9}(\d{3})?(?!\d)  # Seconds or milliseconds since 1970.
    | [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}
    | \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{12,}\b
    | :r[0-9a-z]+: | «r[0-9a-z]+» | _r_[0-9a-z]+_ | \b(mui|v|reka|radix)-\d+\b  # A generated id.
    | \bblob:(nodedata:|https?://[^/]+/)  # Each engine has its own form.
    | \b(localhost|127\.0\.0\.1):\d+
    """
)


def without_noise(text: str) -> str:
    return _NOISE.sub("*", text)
