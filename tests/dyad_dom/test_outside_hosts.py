"""What planning knows of the hosts that a test uses, on either target."""

import pytest

HYBRID = {"src/testing/hybrid_chat_harness.tsx": "export {};\n"}
HOST = "catalog.example.invalid"


@pytest.fixture
def plan_test(plan_spec):
    def planned(hook, prompt="hi", target="dom"):
        plan = plan_spec(
            f"""import {{ testWithConfig }} from "./helpers/test_helper";
const host = "{HOST}";
testWithConfig({{ preLaunchHook: async ({{ fakeLlmPort }}) => {{ {hook} }} }})("case", async ({{ po }}) => {{
  await po.setUp();
  await po.sendPrompt("{prompt}");
  await po.snapshotMessages();
}});
""",
            files=HYBRID,
            target=target,
        )
        assert plan.tests[0].target == target
        return plan

    return planned


@pytest.mark.parametrize(
    ("target", "hook"),
    [
        ("node", "process.env.ANY_NAME = `https://${host}/v1`;"),
        ("dom", 'process.env["ANY"] = process.env.OTHER ?? "wss://user:word@" + host + ":8443";'),
        ("dom", "Object.assign(process.env, { ANY: `HTTPS://${host.toUpperCase()}` });"),
    ],
)
def test_a_hook_that_points_the_app_outside_is_a_gap(plan_test, target, hook):
    plan = plan_test(hook, target=target)
    (gap,) = (gap for gap in plan.tests[0].gaps if gap.code == "outside-host")
    message = f"the app is pointed at {HOST}, so the test verifies only with --allow-network"
    assert (gap.line, gap.message, plan.tests[0].pointed_hosts) == (3, message, (HOST,))
    assert f"e2e-tests/case.spec.ts:3: {message}." in plan.notices


@pytest.mark.parametrize(
    "value", ["`http://localhost:${fakeLlmPort}/v1`", '"http://127.0.0.1:1"', '"http://[::1]/"', '"v1.2"']
)
def test_this_machine_is_not_outside(plan_test, value):
    assert plan_test(f"process.env.CATALOG_URL = {value};").tests[0].pointed_hosts == ()


def test_a_host_that_a_test_only_mentions_is_kept_for_verification(plan_test):
    (test,) = plan_test("", prompt=f"Read https://{HOST}/page", target="node").tests
    assert (HOST in test.named_hosts, test.pointed_hosts) == (True, ())
