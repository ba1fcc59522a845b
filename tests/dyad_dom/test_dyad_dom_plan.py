"""Which of Dyad's tests the DOM target takes, and why it leaves the others."""

import posixpath
import re

import pytest

HYBRID = {
    "src/testing/hybrid_chat_harness.tsx": "export {};\n",
    "src/Page.tsx": """import { Frame } from "./Frame";
import { Shared } from "./Shared";
export const Page = () => <Frame><Shared /><button>Cancel</button>{t("page.title")}</Frame>;""",
    "src/Frame.tsx": """import { Banner } from './banner';
import { Shared } from "./Shared";
export const Frame = ({ id }) => <div>
  <button data-testid={`route-${id}`} aria-label="Reload frame">Cancel</button>
  <button data-testid="preview-toggle-chat-panel-button">{t("frame.empty")}{t("page.title")}</button>
  <iframe data-testid="the-frame" /></div>;""",
    "src/banner/index.tsx": "\ufeffexport const Banner = () =>"
    '<p data-testid="crash-note">Your app\r\n has crashed</p>;',
    "src/Banner.test.tsx": 'import { Banner } from "./banner"; getByTestId("crash-note");',
    "src/Shared.tsx": 'export const Shared = () => <p data-testid="shared-note" />;',
    "src/Shell.tsx": 'import { Terminal } from "@xterm/xterm"; <p data-testid="shell" />;',
    "src/Problems.tsx": 'export default () => <p data-testid="type-error" />;',
    "src/AppUpgrades.tsx": 'export default () => <p data-testid="upgrade" />;',
    "src/i18n/locales/en/home.json": '{"frame": {"empty": "Nothing runs"}, "page": {"title": "My apps"}}',
}
IMPORTS = """import { execSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { test, testWithConfig } from "./helpers/test_helper";
"""


@pytest.fixture
def plan_body(plan_spec):
    def planned(body, *, config="", files=None):
        declare = f"testWithConfig({config})" if config else "test"
        spec = f'{IMPORTS}{declare}("case", async ({{ po, electronApp }}) => {{\n{body}\n}});\n'
        plan = plan_spec(spec, files=HYBRID | (files or {}), target="dom")
        assert not plan.errors
        return plan

    return planned


def blocking(plan):
    (test,) = plan.tests
    return {gap.code for gap in test.gaps if gap.blocking}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('await expect(po.page.getByTestId("the-frame")).toBeVisible();', "app-preview"),
        ('await po.page.getByRole("button", { name: "Reload frame" }).click();', "app-preview"),
        ('await po.page.waitForSelector(".monaco-editor");', "monaco"),
        ("await po.page.evaluate(() => (window as any).monaco.editor.getModels());", "monaco"),
        ('await po.page.getByTestId("shell").click();', "terminal"),
        (
            'await po.page.getByRole("textbox").fill(path.join("x", "fake-stdio-mcp-server.mjs"));',
            "mcp-subprocess",
        ),
        ('spawn("node", ["server.mjs"]);', "subprocess"),
        ('await electronApp.evaluate(({ app }) => app.emit("open-url"));', "electron-api"),
        ("await electronApp.evaluate(({ safeStorage }) => safeStorage);", "electron-api"),
        ("await po.page.evaluate(() => (window as any).electron.webFrame.getZoomFactor());", "electron-api"),
        ("await po.page.mouse.click(200, 300);", "geometry"),
    ],
)
def test_a_test_that_needs_something_stubbed_stays(plan_body, body, code):
    plan = plan_body(body)
    assert plan.tests[0].status == "browser-only"
    assert blocking(plan) == {code}


@pytest.mark.parametrize(
    "body",
    [
        'await expect(po.page.getByTestId("crash-note")).not.toBeVisible();',
        'await expect(po.page.getByTestId("route-7")).toHaveCount(0);',
        "await expect(po.page.getByText(/app has crashed/)).toBeHidden();",
        'await expect(po.page.getByText("Nothing runs")).toBeHidden();',
        """await expect(po.page.locator("p[data-testid='crash-note']")).toBeHidden();""",
        """await po.page.evaluate(() => document.querySelector('[data-testid="crash-note"]'));""",
        'await expect(po.page.locator(".monaco-editor").getByText("x").first()).toBeHidden();',
    ],
)
def test_a_negative_assertion_about_something_absent_is_never_migrated(plan_body, body):
    assert plan_body(body).tests[0].status == "browser-only"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('await expect(po.page.getByTestId("type-error")).toHaveCount(0);', "build-worker"),
        ('await po.page.getByTestId("upgrade").click();', "package-install"),
        ('execSync("pnpm install");', "package-install"),
        ('await po.page.getByTestId("app-blueprint-template-select").selectOption("next");', "network"),
        ('console.log(require("db").prepare("SELECT headers_encrypted FROM mcp_servers"));', "os-keyring"),
    ],
)
def test_what_needs_no_browser_waits_for_the_harness(plan_body, body, code):
    (test,) = plan_body(body).tests
    assert test.status == "blocked"
    assert {(gap.code, gap.kind) for gap in test.gaps} == {(code, "harness")}


@pytest.mark.parametrize(
    ("body", "hook", "glue"),
    [
        ('await expect(po.page.getByText("Force Close Detected")).not.toBeVisible();', "", "with_main"),
        ('expect(fs.existsSync(path.join("data", "backups"))).toBe(false);', "", "with_main"),
        ("", 'fs.writeFileSync(path.join(userDataDir, "session.lock"), "");', "with_main"),
        ("", 'fs.writeFileSync(path.join(userDataDir, "user-settings.json"), "{}");', "index"),
    ],
)
def test_a_test_of_start_up_runs_main(plan_body, body, hook, glue):
    config = f"{{ preLaunchHook: async ({{ userDataDir }}) => {{ {hook} }} }}"
    plan = plan_body(f'{body}\nawait po.page.getByText("x").click();', config=config)
    files = {file.path: file.content for file in plan.files}
    assert re.search(r'dyad_dom/?(\w*)";', files[plan.tests[0].output])[1] == glue.removeprefix("index")
    assert ("await standInAndRunMain()" in files[f"src/testing/migrated/dyad_dom/{glue}.ts"]) == (
        glue != "index"
    )


@pytest.mark.parametrize(
    "body",
    [
        'await po.page.getByTestId("preview-toggle-chat-panel-button").click();',
        'await expect(po.page.getByTestId("shared-note")).toBeHidden();',
        'await po.page.getByRole("button", { name: "Cancel" }).click();',
        'await expect(po.page.getByText("My apps")).toBeVisible();',
        'await expect(po.page.getByTestId("plan-content")).toBeVisible();',
        'await po.page.getByPlaceholder("pnpm install").fill("pnpm install");',
        'execSync("git status -- pnpm-workspace.yaml");',
        'await po.page.getByTestId("app-blueprint-template-select").selectOption("react");',
        'await po.page.request.post("http://localhost:1/reset");',
        "await po.page.mouse.click(10, 10);",
        "await po.page.reload();",
        "await electronApp.evaluate(({ BrowserWindow }) =>"
        ' BrowserWindow.getAllWindows()[0].webContents.send("agent-tool:consent-request", {}));',
    ],
)
def test_what_the_glue_runs_for_real_is_migrated(plan_body, body):
    plan = plan_body(body)
    assert blocking(plan) == set()
    assert (plan.tests[0].status, plan.tests[0].target) == ("migrated", "dom")


def test_a_scripted_reply_is_read_for_the_tools_that_it_calls(plan_body):
    reply = 'export const fixture = { turns: [{ toolCalls: [{ name: "run_type_checks" }] }] };'
    files = {"e2e-tests/fixtures/engine/local-agent/check.ts": reply}
    typed = 'await po.page.getByRole("textbox").fill("tc=local-agent/{}");'
    assert blocking(plan_body(typed.format("check"), files=files)) == {"build-worker"}
    assert blocking(plan_body(typed.format("read-file"))) == set()


@pytest.mark.parametrize(
    ("steps", "codes"),
    [
        ("ask", {"package-install"}),
        ("ask decline", set()),
        ("ask decline ask", {"package-install"}),
        ("ask maybe", {"package-install"}),
    ],
)
def test_an_install_that_the_test_declines_is_not_needed(plan_body, steps, codes):
    reply = 'export const fixture = { turns: [{ toolCalls: [{ name: "add_dependency" }] }] };'
    lines = {
        "ask": 'await po.page.getByRole("textbox").fill("tc=local-agent/add");',
        "decline": "await po.agentConsent.clickAgentConsentDecline();",
    }
    lines["maybe"] = f"if (process.env.CI) {lines['decline']}"
    files = {"e2e-tests/fixtures/engine/local-agent/add.ts": reply}
    assert blocking(plan_body("\n".join(map(lines.get, steps.split())), files=files)) == codes


def test_launch_hooks_are_followed(plan_body):
    config = '{ preLaunchHook: async () => { execSync("pnpm install"); } }'
    assert blocking(plan_body('await po.page.getByText("x").click();', config=config)) == {"package-install"}


def test_each_workaround_is_one_gap_of_a_migrated_test_only(plan_body):
    send = "await electronApp.evaluate(({ app }) => app.getAppPath());\n"
    (moved,) = plan_body(send * 2).tests
    codes = [gap.code for gap in moved.gaps]
    assert {"hybrid-whole-app", "hybrid-browser-window"} <= set(codes)
    assert len(codes) == len(set(codes))
    assert all(gap.kind == "harness" and not gap.blocking for gap in moved.gaps)
    (stays,) = plan_body(send + 'await po.page.locator("iframe").click();').tests
    assert [gap.code for gap in stays.gaps] == ["app-preview"]


def test_every_module_that_the_glue_imports_is_emitted(plan_body):
    plan = plan_body('await po.page.getByText("x").click();')
    files = {file.path: file.content for file in plan.files}
    output = plan.tests[0].output
    assert output.endswith(".integration.test.ts")
    assert files[output].startswith("// @vitest-environment node\n")
    for path, content in files.items():
        for specifier in re.findall(r'from "(\.[^"]+)"', content):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier))
            if not target.startswith("e2e-tests/"):
                target = target.replace(".mjs", ".d.mts") if path.endswith(".d.mts") else target
                assert files.keys() & {target, f"{target}.ts", f"{target}/index.ts"}, (path, specifier)
