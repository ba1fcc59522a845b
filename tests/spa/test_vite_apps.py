"""From `migrate init` to verified tests, on a small React app and a small Vue app."""

import json
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium

from migrator.runtime import package as runtime

HERE = Path(__file__).parent
NODE_MODULES = HERE.parents[1] / "node_modules"


def migrate(root, *args):
    command = [sys.executable, "-m", "migrator", *args]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=900)


def checkout(folder, app, environment="happy-dom"):
    root = shutil.copytree(HERE / "apps" / app, folder / f"my ({app}) app")
    (root / "node_modules").mkdir()
    for package in NODE_MODULES.glob("[!.]*"):
        (root / "node_modules" / package.name).symlink_to(package, target_is_directory=True)
    assert migrate(root, "init").returncode == 0
    edit(root / "migrate.toml", 'environment = "happy-dom"', f'environment = "{environment}"')
    return root


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def verified(root, *paths):
    """The report's tests by title."""
    run = migrate(root, *paths, "--verify", "--proof=off", "--jobs", "1", "--format", "json")
    assert run.returncode in (0, 1), run.stderr + run.stdout
    return {test["title"]: test for test in json.loads(run.stdout)["tests"]}


def not_verified(tests):
    return {
        title: test["verify"] or test["status"]
        for title, test in tests.items()
        if not test["verify"] or test["verify"]["state"] != "verified"
    }


def run_vitest(root, *args):
    """Each test's failure messages, by title."""
    config = next(root.glob("vitest.migrated.config.*")).name
    command = ["node", "node_modules/vitest/vitest.mjs", "run", "--config", config, "--reporter=json", *args]
    run = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=900)
    tests = [test for file in json.loads(run.stdout)["testResults"] for test in file["assertionResults"]]
    ran = {test["title"]: test["failureMessages"] for test in tests if test["status"] in ("passed", "failed")}
    assert ran, run.stderr + run.stdout
    return ran


@pytest.fixture
def react(tmp_path):
    return checkout(tmp_path, "react")


def test_a_react_suite_verifies(react):
    tests = verified(react, "e2e/app.spec.ts")
    assert not_verified(tests) == {"stays in Playwright": "browser-only"}
    assert len(tests) == 25
    assert not (react / "helper-started").exists()
    assert migrate(react, "e2e/app.spec.ts", "--check").returncode == 0


def test_the_react_suite_passes_under_jsdom_too(tmp_path):
    root = checkout(tmp_path, "react", "jsdom")
    migrate(root, "e2e/app.spec.ts")
    assert list(run_vitest(root).values()) == [[]] * 24


def test_a_vue_suite_in_commonjs_verifies_under_jsdom(tmp_path):
    tests = verified(checkout(tmp_path, "vue", "jsdom"), "tests")
    assert not_verified(tests) == {}
    assert len(tests) == 4


CRASH = """
import { expect, test } from "@playwright/test";

test("an app that dies for want of a browser API", async ({ page }) => {
  await page.route("**/", (route) => route.fulfill({ body: "<script>new SharedWorker('w.js')</script>" }));
  await page.goto("/");
});

test("an absence on a blank page", async ({ page }) => {
  await page.goto("/");
  await page.evaluate(() => document.querySelector("#root").replaceChildren());
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a write after the page has loaded", async ({ page }) => {
  await page.goto("/");
  await page.evaluate(() => document.write("late"));
});

test("an entry that throws", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("notes", "{"));
  await page.goto("/");
  expect(await page.getByRole("alert").count()).toBe(0);
});
"""


def test_nothing_passes_for_the_wrong_reason(react):
    (react / "e2e/crash.spec.js").write_text(CRASH)
    migrate(react, "e2e")
    edit(react / "src/store.ts", 'localStorage.setItem("notes"', 'localStorage.setItem("other"')
    failures = run_vitest(react, "--maxWorkers=1", "-t", "^an? |reload keeps")
    expected = {
        "a reload keeps storage": "toHaveCount",
        "an assertion inside a route": "PUT",
        "a wait that is shorter than the app's timer": "toBeHidden",
        "a wait that is longer than the test's timeout": "Test timeout of 3000ms exceeded",
        "an element that the viewport hides": "toBeVisible",
        "an app that dies for want of a browser API": "The app needs SharedWorker",
        "an absence on a blank page": "the app did not render",
        "a write after the page has loaded": "document.write after the page has been parsed is not supported",
        "an entry that throws": "its entry threw SyntaxError",
    }
    assert failures.keys() == expected.keys()
    for title, words in expected.items():
        assert words in "".join(failures[title]), title
    parses = next(
        n for n, text in enumerate((react / "src/store.ts").read_text().split("\n"), 1) if "parse" in text
    )
    assert re.search(rf"in .*\bsrc/store\.ts:{parses}:", failures["an entry that throws"][0])


@pytest.mark.parametrize("broken", ["store.ts", "index.html"])
def test_an_app_that_does_not_build_fails_the_run_and_gets_no_verdict(react, broken):
    migrate(react, "e2e")
    if broken == "index.html":
        (react / broken).unlink()
    else:
        edit(react / "src/store.ts", "localStorage.setItem(", "localStorage.setItem((")
    command = ["node", "node_modules/vitest/vitest.mjs", "run", "--config=vitest.migrated.config.ts"]
    run = subprocess.run(command, cwd=react, capture_output=True, encoding="utf-8", timeout=180, check=False)
    assert run.returncode == 1
    assert re.search(f"could not be built.*{broken}", run.stderr, re.S)
    assert "passed" not in run.stdout

    verify = migrate(react, "e2e", "--verify", "--proof=off")
    assert verify.returncode == 2
    assert re.search(f"could not be built.*{broken}", verify.stderr, re.S)


@pytest.mark.parametrize("vite_root", [".", "client"])
def test_watch_mode_outlasts_an_edit_that_does_not_compile(react, vite_root):
    if vite_root != ".":
        (react / vite_root).mkdir()
        for name in ("index.html", "src"):
            (react / name).rename(react / vite_root / name)
        edit(react / "vite.config.ts", "defineConfig({", f'defineConfig({{ root: "{vite_root}",')
        edit(react / "vite.config.ts", 'new URL("src"', f'new URL("{vite_root}/src"')
    migrate(react, "e2e")
    command = ["node", "node_modules/vitest/vitest.mjs", "--watch", "--config=vitest.migrated.config.ts"]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "-t", "reload keeps"], cwd=react, encoding="utf-8", **streams) as vitest:

        def result():
            return "".join(takewhile(lambda line: "for file changes" not in line, vitest.stdout))

        def save(old, new):
            edit(react / vite_root / "src/store.ts", old, new)
            assert any("RERUN" in line for line in vitest.stdout)

        limit = threading.Timer(180, vitest.terminate)
        limit.start()
        try:
            assert "1 passed" in result()
            save("localStorage.setItem(", "localStorage.setItem((")
            assert re.search("could not be built.*store.ts.* failed", result(), re.S)
            save("localStorage.setItem((", "localStorage.setItem(")
            assert "1 passed" in result()
        finally:
            limit.cancel()
            vitest.terminate()


@pytest.fixture
def server():
    """A loopback server that records the paths that it is asked for."""
    paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}", paths
        httpd.shutdown()


REQUESTS = """
import { expect, test } from "@playwright/test";

test("asks", async ({ page }) => {
  await page.goto("/");
  const results = await page.evaluate(async (origin) => {
    new WebSocket(origin.replace("http", "ws") + "/socket");
    document.body.append(Object.assign(document.createElement("iframe"), { src: origin + "/frame" }));
    const xhr = new XMLHttpRequest();
    xhr.open("GET", origin + "/xhr");
    xhr.send();
    await new Promise((resolve) => (xhr.onloadend = resolve));
    const status = (url) => fetch(url).then((response) => response.status, () => 0);
    return [xhr.status, await status(origin + "/fetch"), await status("/proxied")];
  }, ORIGIN);
  expect(results).toEqual([200, 200, 200]);
});
"""


def test_only_a_listed_backend_gets_requests(react, server):
    origin, paths = server
    (react / "e2e/requests.spec.js").write_text(REQUESTS.replace("ORIGIN", json.dumps(origin)))
    edit(react / "migrate.toml", "env = { ", f'env = {{ VITE_BACKEND = "{origin}", ')
    migrate(react, "e2e/requests.spec.js")
    assert run_vitest(react)["asks"]
    assert paths == []

    edit(react / "migrate.toml", '# backends = ["http://localhost:3000"]', f'backends = ["{origin}"]')
    edit(react / "migrate.toml", "[spa]", '[spa]\nserver_plugins = ["helper-server"]')
    migrate(react, "e2e/requests.spec.js")
    assert run_vitest(react) == {"asks": []}
    assert sorted(paths) == ["/fetch", "/proxied", "/socket", "/xhr"]
    assert (react / "helper-started").exists()


MEMBERS = """
import { expect, test } from "@playwright/test";

test("has them", async ({ page, context, browser, playwright }) => {
  let route;
  await page.route("**/", (given) => (route = given).continue());
  const response = await page.goto("/");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export").click()]);
  const { clock, coverage } = page;
  const request = route.request();
  const objects = { page, context, browser, route, response, request, clock, coverage, download };
  objects.apiRequest = { ...page.request, ...playwright.request };
  for (const [kind, members] of Object.entries(API)) {
    for (const [name, { events = [] }] of Object.entries(members)) {
      expect(Reflect.get(objects[kind], name), `${kind}.${name}`).toBeDefined();
      for (const event of events) Reflect.get(objects[kind], "on").call(objects[kind], event, () => {});
    }
  }
});
"""


def test_the_glue_has_all_that_the_planner_is_told_of(react):
    api = runtime.source("spa/api.json")
    (react / "e2e/members.spec.js").write_text(MEMBERS.replace("API", api))
    migrate(react, "e2e/members.spec.js")
    assert run_vitest(react) == {"has them": []}


@needs_chromium
def test_the_react_specs_are_right_about_chromium(react):
    vite = "node node_modules/vite/bin/vite.js --mode e2e"
    launch = json.dumps({"executablePath": CHROMIUM})
    edit(react / "playwright.config.ts", "use: {", f"use: {{ launchOptions: {launch},")
    edit(react / "playwright.config.ts", '"npm run dev"', f'"{vite}", env: {{ VITE_GREETING: "Hello" }}')
    command = ["node", "node_modules/@playwright/test/cli.js", "test", "--workers=1", "--reporter=json"]
    run = subprocess.run(command, cwd=react, capture_output=True, encoding="utf-8", timeout=900)
    stats = json.loads(run.stdout)["stats"]
    assert (stats["expected"], stats["unexpected"]) == (25, 4), run.stdout
