import json
import re
import threading
import time
from dataclasses import replace

import pytest
from click.testing import CliRunner
from github_server import REPO, TOKEN, GitHub
from markdown_it import MarkdownIt
from sample_plans import ODD_TEXT, SAMPLE, blocked, gap, with_text

from migrator.cli import main
from migrator.codemod.pipeline import migrate as pipeline
from migrator.model import Plan
from migrator.report.issues import wording
from migrator.report.issues.filing import file_issues
from migrator.report.issues.tracker import Tracker
from migrator.report.ranking import rank

ONE = Plan((blocked("shares", gap("upload")),))


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    server = GitHub()
    server.waits = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def file(github, plan=SAMPLE, *, limit=20, dry_run=False):
    tracker = Tracker(REPO, TOKEN, github.url, sleep=github.waits.append)
    return file_issues(rank(plan), tracker, limit=limit, dry_run=dry_run)


def outcomes(github, plan=SAMPLE, **options):
    return [issue.outcome for issue in file(github, plan, **options).issues]


def test_files_each_harness_gap_once_a_second_apart(github):
    assert outcomes(github) == ["created"] * 3
    assert github.waits == [1, 1]
    assert github.issues[0]["title"] == "Harness gap, blocks tests: Add upload (upload)"
    assert github.issues[-1]["title"].startswith("Harness gap, worked around: Add ")
    for part in ("Add upload.", "await po.upload();", "`e2e/share.spec.ts:12`", "alone blocks 1 test"):
        assert part in github.issues[0]["body"]
    assert outcomes(github) == ["unchanged"] * 3
    assert github.requests == ["GET", "POST", "POST", "POST", "GET"]


def test_finds_a_closed_and_retitled_issue_on_a_late_page(github):
    for _ in range(230):
        github.add()
    file(github, ONE)
    github.issues[-1].update(state="closed", title="Ours now")
    assert outcomes(github) == ["closed", "created", "created"]
    assert github.count("PATCH") == 0


def test_an_issue_that_an_earlier_version_filed_is_not_filed_again(github):
    marker = "<!-- migrate-gap v1 ff4085ad157354dc -->"
    github.add(title="Harness gap upload: No `upload` here.", body=f"{marker}\nOld\n<!-- /migrate-gap -->")
    assert outcomes(github, ONE) == ["updated"]


def test_a_pull_request_that_quotes_the_issue_is_not_the_issue(github):
    github.add(body=wording.body(rank(ONE).gaps[0]), pull_request={"url": "x"})
    assert outcomes(github, ONE) == ["created"]


def test_an_update_keeps_what_people_added(github):
    file(github, ONE)
    issue = github.issues[0]
    issue.update(body=f"Above\n{issue['body']}\nBelow".replace("\n", "\r\n"), title="Ours", milestone=3)
    assert outcomes(github, ONE) == ["unchanged"]
    assert outcomes(github)[0] == "updated"
    assert re.fullmatch("Above\n.*shares twice.*\nBelow", issue["body"], re.DOTALL)
    assert (issue["title"], issue["milestone"]) == ("Ours", 3)


def test_an_excerpt_that_quotes_a_marker_hides_no_gap(github):
    quoting = replace(
        gap("other"), excerpt=wording.body(rank(ONE).gaps[0]).split("\n")[0] + "\n<!-- /migrate-gap -->"
    )
    plan = Plan((blocked("t", quoting),))
    file(github, plan)
    assert outcomes(github, plan) == ["unchanged"]
    assert outcomes(github, ONE) == ["created"]


def test_the_cap_leaves_the_lowest_ranks_for_the_next_run(github):
    assert outcomes(github, limit=2) == ["created", "created", "deferred"]
    assert outcomes(github, limit=2) == ["unchanged", "unchanged", "created"]


def test_a_dry_run_only_reads(github):
    file(github, ONE)
    github.requests.clear()
    assert outcomes(github, dry_run=True, limit=1) == ["would-update", "would-create", "deferred"]
    assert github.requests == ["GET"]


@pytest.mark.parametrize("fate", ["drop", 502])
def test_a_create_whose_answer_is_lost_is_not_repeated(github, fate):
    github.lost_answers = [fate]
    report = file(github)
    assert [issue.outcome for issue in report.issues] == ["unknown", "deferred", "deferred"]
    assert "may have been saved" in report.errors[-1].message
    assert github.count("POST") == 1
    assert outcomes(github) == ["unchanged", "created", "created"]


@pytest.mark.parametrize("verb", ["GET", "POST"])
@pytest.mark.parametrize(
    ("refusals", "waits"),
    [
        ([(403, {"Retry-After": 17}, "You have exceeded a secondary rate limit.")], [17]),
        ([(429, {"retry-after": 5}, "Too many requests")], [5]),
        ([(403, {}, "You have exceeded a secondary rate limit.")] * 2, [60, 120]),
    ],
)
def test_waits_as_told(github, verb, refusals, waits):
    github.refusals[verb] = list(refusals)
    assert outcomes(github, ONE) == ["created"]
    assert (github.waits, len(github.issues)) == (waits, 1)


def test_a_read_or_an_update_is_sent_again_when_its_connection_drops(github):
    outcomes(github, ONE)
    github.refusals = {"GET": [(0, {}, "")] * 2, "PATCH": [(0, {}, "")], "POST": []}
    assert outcomes(github) == ["updated", "created", "created"]
    assert (github.count("GET"), github.count("PATCH"), github.waits[:3]) == (4, 2, [1, 2, 1])
    github.refusals["GET"] = [(0, {}, "")] * 9
    assert "no usable answer" in file(github).errors[-1].message
    assert github.count("GET") == 8


@pytest.mark.parametrize("also", [{}, {"retry-after": 1}])
def test_waits_for_the_reset_of_a_spent_limit(github, also):
    reset = int(time.time()) + 300
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset, **also}
    github.refusals["POST"] = [(403, headers, "API rate limit exceeded")]
    assert outcomes(github, ONE) == ["created"]
    assert reset <= time.time() + github.waits[0] and github.waits[0] <= 301


@pytest.mark.parametrize(
    ("refusal", "posts", "advice"),
    [
        ((429, {"retry-after": 1}, "Slow down"), 4, "try again in 1 s"),
        ((429, {"retry-after": 3600}, "Slow down"), 1, "try again in 3600 s"),
        ((403, {}, "Resource not accessible by integration"), 1, "write access"),
        ((410, {}, "Issues are disabled for this repo"), 1, "turned off"),
    ],
)
def test_gives_up_with_advice(github, refusal, posts, advice):
    github.refusals["POST"] = [refusal] * 9
    report = file(github)
    assert [issue.outcome for issue in report.issues] == ["failed", "deferred", "deferred"]
    assert advice in report.errors[-1].message
    assert github.count("POST") == posts


def test_one_invalid_issue_does_not_stop_the_others(github):
    github.refusals["POST"] = [(422, {}, "Validation Failed")]
    assert outcomes(github) == ["failed", "created", "created"]


def test_files_nothing_without_the_whole_list(github):
    github.refusals["GET"] = [(503, {}, "Unavailable")] * 4
    assert "No issue was filed" in file(github).errors[-1].message
    assert github.requests == ["GET"] * 4


def test_follows_a_renamed_repository(github):
    github.renamed = True
    assert outcomes(github, ONE) == ["created"]
    assert outcomes(github) == ["updated", "created", "created"]
    assert len(github.issues) == 3


@pytest.mark.parametrize("text", [ODD_TEXT * 500, "`" * 9000, "@a " * 9000, "\x1b" * 9000], ids=len)
def test_long_and_odd_text_fits_and_stays_text(github, text):
    [_, test] = with_text(text).tests
    gaps = [replace(test.gaps[0], file=f"{n}{text}", message=f"{n}{text}") for n in range(40)]
    plan = Plan(tuple(replace(test, gaps=(each,)) for each in gaps))
    assert outcomes(github, plan) == ["created"]
    blocks = MarkdownIt().parse(github.issues[0]["body"])
    assert [block.type for block in blocks].count("fence") == 1
    assert blocks[-1].content == "<!-- /migrate-gap -->"
    pieces = [piece for block in blocks for piece in block.children or ()]
    markup = [piece.type for piece in pieces if piece.type not in ("text", "code_inline")]
    assert markup == ["strong_open", "strong_close"] * 2, "only our own two labels are bold"
    assert not any(re.search(r"@|#\d", piece.content) for piece in pieces if piece.type == "text")


@pytest.fixture
def gaps_command(github, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "plan_only", lambda *args: ONE)
    (tmp_path / "migrate.toml").write_text('profile = "harness"\n')

    def run(*args, repo=REPO, **env):
        env = {"GITHUB_TOKEN": TOKEN + "\n", "GITHUB_API_URL": github.url + "/", **env}
        words = ["gaps", str(tmp_path), "--root", str(tmp_path), "--file-issues", "--repo", repo, *args]
        return CliRunner().invoke(main, words, env=env)

    return run


def test_the_command_uses_the_environment(github, gaps_command):
    result = gaps_command("--format", "json")
    [issue] = json.loads(result.stdout)["issues"]
    assert (result.exit_code, issue["outcome"], issue["url"]) == (0, "created", github.issues[0]["html_url"])


def test_a_dry_run_without_a_token_shows_the_body_offline(github, gaps_command):
    result = gaps_command("--dry-run", GITHUB_TOKEN=None)
    assert (result.exit_code, github.requests) == (0, [])
    assert "| ### What the harness needs" in result.stdout


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"GITHUB_TOKEN": None}, "needs GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": "wrong"}, "401 Bad credentials; check GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": f"{TOKEN}\nmore"}, "characters that no token has"),
        ({"GITHUB_API_URL": "not an address"}, "GITHUB_API_URL must be"),
        ({"repo": "acme/other"}, "check --repo"),
        ({"repo": "acme/.."}, "OWNER/NAME"),
    ],
)
def test_bad_settings_are_clear_errors(github, gaps_command, options, complaint):
    result = gaps_command(**options)
    assert (result.exit_code, github.issues) == (2, [])
    assert complaint in result.output and TOKEN not in result.output


def test_a_token_that_the_server_echoes_is_not_printed(github, gaps_command):
    github.refusals["POST"] = [(400, {}, f"Bad header: token {TOKEN}")]
    assert "Bad header: token ***" in gaps_command().output
