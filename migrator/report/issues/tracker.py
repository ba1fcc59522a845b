"""A repository's issues, through PyGithub, at the pace that GitHub asks for."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from github import Auth, Github, GithubException
from requests.utils import parse_header_links

from migrator.errors import InputError

DEFAULT_API_URL = "https://api.github.com"
WRITE_PAUSE_SECONDS = 1
RATE_LIMIT_WAIT_SECONDS = 60
LONGEST_WAIT_SECONDS = 15 * 60
ATTEMPTS = 4
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_ADVICE = {
    401: "check GITHUB_TOKEN",
    403: "the token needs write access to issues",
    404: "check --repo, and that the token can see that repository",
    410: "issues are turned off in that repository",
}


@dataclass(frozen=True, slots=True)
class Issue:
    number: int
    body: str
    closed: bool
    url: str


class TrackerError(Exception):
    def __init__(self, message: str, *, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def answer_lost(self) -> bool:
        """Whether the request may have taken effect all the same."""
        return not 400 <= self.status < 500


class Tracker:
    def __init__(
        self, repo: str, token: str, api_url: str, *, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        if not (token.isascii() and token.isprintable()):
            raise InputError("GITHUB_TOKEN contains characters that no token has")
        # PyGithub's own retries would repeat a create after a 5xx, and its Issue.edit clears the milestone.
        # So its retries are off, and we use its requester rather than its objects.
        self._requester = Github(
            auth=Auth.Token(token),
            base_url=_checked(api_url),
            user_agent="playwright-migrate",
            timeout=30,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self._path = f"/repos/{repo}/issues"
        self._token = token
        self._sleep = sleep
        self._has_written = False

    def issues(self) -> Iterator[Issue]:
        """Open and closed, oldest first, so that a new issue does not shift the pagination."""
        url: str | None = f"{self._path}?state=all&sort=created&direction=asc&per_page=100"
        while url:
            headers, page = self._request("GET", url)
            if not isinstance(page, list):
                raise TrackerError("the answer is not a list of issues; check GITHUB_API_URL")
            yield from (_issue(entry) for entry in page if "pull_request" not in entry)
            links = parse_header_links(headers.get("link", ""))
            url = next((link["url"] for link in links if link.get("rel") == "next"), None)

    def create(self, title: str, body: str) -> Issue:
        return self._write("POST", self._path, {"title": title, "body": body})

    def update(self, number: int, body: str) -> Issue:
        return self._write("PATCH", f"{self._path}/{number}", {"body": body})

    def _write(self, verb: str, url: str, fields: dict[str, str]) -> Issue:
        if self._has_written:
            self._sleep(WRITE_PAUSE_SECONDS)
        self._has_written = True
        headers, answer = self._request(verb, url, fields)
        if "location" in headers and isinstance(answer, dict) and "number" not in answer:
            # A renamed repository redirects writes with 307, which PyGithub hands back unfollowed.
            _, answer = self._request(verb, headers["location"], fields)
        return _issue(answer)

    def _request(
        self, verb: str, url: str, fields: dict[str, str] | None = None
    ) -> tuple[dict[str, Any], Any]:
        attempt = 0
        while True:
            try:
                return self._requester.requestJsonAndCheck(verb, url, headers=dict(_HEADERS), input=fields)
            except GithubException as error:
                wait = _wait(error, verb, attempt)
                attempt += 1
                if wait is None or wait > LONGEST_WAIT_SECONDS or attempt == ATTEMPTS:
                    raise TrackerError(self._redacted(_explained(error, wait)), status=error.status) from None
                self._sleep(wait)
            except (OSError, ValueError, RuntimeError) as error:
                attempt += 1
                # A create may have taken effect; a read or an update can be sent twice.
                if verb == "POST" or attempt == ATTEMPTS or not isinstance(error, OSError):
                    raise TrackerError(self._redacted(f"no usable answer from GitHub: {error}")) from None
                self._sleep(2.0 ** (attempt - 1))

    def _redacted(self, text: str) -> str:
        return text.replace(self._token, "***")


def _wait(error: GithubException, verb: str, attempt: int) -> float | None:
    """Seconds to wait before the request may be sent again; None if it may not."""
    if error.status >= 500:
        return None if verb == "POST" else 2.0**attempt
    if error.status not in (403, 429):
        return None
    headers: Mapping[str, str] = error.headers or {}
    waits = [float(headers["retry-after"])] if headers.get("retry-after", "").isdecimal() else []
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        waits.append(max(int(headers["x-ratelimit-reset"]) - time.time(), 0) + 1)
    if waits:
        return max(waits)
    if error.status == 429 or "rate limit" in str(error.data).lower():
        return RATE_LIMIT_WAIT_SECONDS * 2.0**attempt
    return None


def _explained(error: GithubException, wait: float | None) -> str:
    data = error.data if isinstance(error.data, dict) else {}
    said = " ".join(str(data[key]) for key in ("message", "errors") if key in data)
    advice = _ADVICE.get(error.status) if wait is None else f"try again in {wait:.0f} s"
    return f"GitHub answered {error.status} {said}".rstrip() + (f"; {advice}" if advice else "")


def _issue(entry: Any) -> Issue:
    try:
        return Issue(entry["number"], entry.get("body") or "", entry["state"] == "closed", entry["html_url"])
    except (KeyError, TypeError):
        raise TrackerError("the answer is not an issue; check GITHUB_API_URL") from None


def _checked(api_url: str) -> str:
    try:
        parts = urlsplit(api_url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return api_url.rstrip("/")
    except ValueError:
        pass
    raise InputError(f"GITHUB_API_URL must be a web address, such as {DEFAULT_API_URL}")
