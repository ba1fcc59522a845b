"""A verdict rests on what code uses, never on words in its comments or in unrelated strings."""

import pytest
from specs import HEAD, blockers, one_test

HYBRID = {"src/testing/hybrid_chat_harness.tsx": "export {};\n"}
WORDS = "getBoundingClientRect() el.scrollTop getComputedStyle .getContext( serviceWorker monaco iframe xterm"


@pytest.mark.parametrize(
    ("code", "gaps"),
    [
        (f'() => {{ /* {WORDS} */ const clientWidth = "{WORDS}"; return clientWidth; }}', []),
        (f'"document.title // {WORDS}"', []),
        ("() => document.body.scrollTop", ["geometry"]),
        ('() => document.body["offsetWidth"]', ["geometry"]),
        ("() => { const { clientHeight } = document.body; return clientHeight; }", ["geometry"]),
        ('() => ["scrollLeft"].map((key) => document.body[key])', ["geometry"]),
        ('"getComputedStyle(document.body).color"', ["computed-style"]),
        ("() => window.monaco.editor", ["monaco"]),
        ('() => document.querySelector("main iframe")', ["app-preview"]),
    ],
)
def test_code_that_runs_in_the_page(plan_spec, code, gaps):
    assert (
        blockers(plan_spec(one_test(f"await po.page.evaluate({code});"), files=HYBRID, target="dom")) == gaps
    )


@pytest.mark.parametrize(
    ("code", "gaps"),
    [
        ('({ app }) => { /* new BrowserWindow().close() */ return app.getAppPath() + "a.b()"; }', []),
        ("({ app }) => app.quit()", ["electron-api"]),
    ],
)
def test_code_that_runs_in_the_main_process(plan_spec, code, gaps):
    spec = f'{HEAD}test("t", async ({{ electronApp }}) => {{ await electronApp.evaluate({code}); }});'
    assert blockers(plan_spec(spec, files=HYBRID, target="dom")) == gaps


@pytest.mark.parametrize(
    ("reply", "target"),
    [
        (
            '// name: "run_type_checks" <dyad-add-dependency\nf(\'name: "add_dependency"\');',
            "node",
        ),
        ('const a = { "name" : `add_dependency` };', None),
    ],
)
def test_the_tools_of_a_scripted_reply(plan_spec, reply, target):
    spec = one_test('await po.sendPrompt("tc=local-agent/reply");\nawait po.snapshotMessages();')
    files = HYBRID | {"e2e-tests/fixtures/engine/local-agent/reply.ts": reply}
    assert plan_spec(spec, files=files).tests[0].target == target
    assert plan_spec(spec, files=files, target="dom").tests[0].target == (target and "dom")
