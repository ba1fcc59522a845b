"""The network guard. Node's own connect, send and lookup are replaced first, so nothing can get out."""

import json
import re
import subprocess
from dataclasses import replace

import pytest
from tiny_project import TinyProject

from migrator.playwright.environment import SCRIPTS

PROBE = """
const [net, dns, dgram, http, https] = ["net", "dns", "dgram", "http", "https"].map(require);
const stop = () => new Error("let through");
net.Socket.prototype.connect = function () {
  this.connecting = true;
  setImmediate(() => this.destroy(stop()));
  return this;
};
const callBack = (...args) => setImmediate(args.at(-1), stop());
dns.lookup = dns.resolve4 = dgram.Socket.prototype.send = callBack;
dns.promises.lookup = () => Promise.reject(stop());
require(process.argv[1]);

const failure = (emitter) => new Promise((done) => emitter.on("error", done));
const ways = {
  options: (host) => failure(net.connect({ host, port: 80 })),
  positional: (host) => failure(new net.Socket().connect(80, host)),
  http: (host) => failure(http.get({ host })),
  https: (host) => failure(https.get({ host })),
  fetch: (host) => fetch(`http://${net.isIPv6(host) ? `[${host}]` : host}/`).catch((error) => error.cause),
  udp: (host) => new Promise((done) => dgram.createSocket("udp4").send("text", 53, host, done)),
  resolve: (host) => new Promise((done) => dns.resolve4(host, done)),
  lookup: (host) => net.isIP(host) ? null : new Promise((done) => dns.lookup(host, done)),
  promised: (host) => net.isIP(host) ? null : dns.promises.lookup(host).catch((error) => error),
};
(async () => {
  const seen = {};
  for (const host of JSON.parse(process.argv[2])) {
    const errors = await Promise.all(Object.values(ways).map((way) => way(host)));
    seen[host] = [...new Set(errors.filter(Boolean).map((error) => error.message))];
  }
  console.log(JSON.stringify(seen));
})();
"""

SERVES = """
const server = require("http").createServer((_, response) => response.end("served"));
server.listen(0, "127.0.0.1", async () => {
  console.log(await (await fetch(`http://127.0.0.1:${server.address().port}`)).text());
  process.exit();
});
"""


def node(*args):
    return subprocess.run(["node", *args], check=True, capture_output=True, text=True, timeout=120).stdout


def test_only_loopback_reaches_nodes_own_functions():
    local = ["localhost", "app.localhost", "127.0.0.1", "127.8.9.1", "::1", "::ffff:127.0.0.1", "0.0.0.0"]
    remote = ["api.invalid", "localhost.invalid", "127.0.0.1.invalid", "192.0.2.1", "2001:db8::1"]
    seen = json.loads(node("-e", PROBE, SCRIPTS / "loopback-only.cjs", json.dumps(local + remote)))
    refusal = "migrate --verify refused to reach {}; pass --allow-network to allow it"
    assert seen == {host: ["let through"] for host in local} | {
        host: [refusal.format(host)] for host in remote
    }


def test_a_server_of_the_tests_own_is_reached():
    assert node("--require", SCRIPTS / "loopback-only.cjs", "-e", SERVES) == "served\n"


APP = """
const load = (url) => fetch(url).then((response) => response.text(), () => "fallback");
const CATALOG = "https://catalog.example.invalid/";
const inChild = 'fetch(process.env.CHILD_URL).catch(() => {})';
"""

REFUSED = """
it("has a request in the background", async () => expect(await load("https://ping.example.invalid")).toBeTruthy());
it("sets a variable", async () => {
  process.env.CATALOG_URL = CATALOG;
  await load(process.env.CATALOG_URL);
  delete process.env.CATALOG_URL;
});
it("comes after that", () => expect(greeting).toBe("hello"));
it("gets the fallback that the app kept", () => void (process.env.KEPT_URL = CATALOG));
it("starts the app in a process", async () => {
  delete process.env.KEPT_URL;
  const { execFileSync } = await import("node:child_process");
  execFileSync(process.execPath, ["-e", inChild], { env: { ...process.env, CHILD_URL: CATALOG } });
});
it("names it", () => load(CATALOG));
it("is planned so", () => {});
it("checks the refusal", async () => {
  expect(await fetch(CATALOG).catch((error) => error.cause.message)).toBeTruthy();
});
it("fails", async () => expect(await load(CATALOG)).toBe("models"));
"""


@pytest.mark.slow
def test_only_a_test_that_depends_on_a_refused_host_loses_its_verification(tmp_path):
    project, host = TinyProject(tmp_path), "catalog.example.invalid"
    project.output("a", APP + REFUSED, *re.findall(r'^it\("(.*?)"', REFUSED, re.MULTILINE))
    planned = {"names it": {"named_hosts": (host,)}, "is planned so": {"pointed_hosts": (host,)}}
    project.tests = [replace(test, **planned.get(test.title, {})) for test in project.tests]
    verdicts = project.verify()
    lost = {title: verdict.message for title, verdict in verdicts.items() if verdict.state != "verified"}
    assert verdicts.keys() - lost.keys() == {"has a request in the background", "comes after that"}
    assert all(host in message and "--allow-network" in message for message in lost.values())
    assert "CATALOG_URL" in lost["sets a variable"]
    assert any("Requests to ping.example.invalid were refused" in each for each in project.result.notices)


@pytest.mark.slow
def test_with_the_network_allowed_a_test_may_point_the_app_outside(tmp_path):
    project = TinyProject(tmp_path)
    project.output("a", 'it("asks nobody", () => expect(greeting).toBe("hello"));', "asks nobody")
    project.tests = [replace(project.tests[0], pointed_hosts=("catalog.example.invalid",))]
    assert project.states(allow_network=True) == {"asks nobody": "verified"}


@pytest.mark.slow
def test_a_host_inside_a_secret_counts_in_the_kept_result_too(tmp_path):
    project = TinyProject(tmp_path)
    project.write(".env", "WEBHOOK_URL=https://hooks.example.invalid/T0/a1b2c3d4")
    body = """it("posts", async () => {
      const url = fs.readFileSync(".env", "utf8").split("=")[1];
      expect({ url, answer: await load(url) }).toHaveProperty("answer");
    });"""
    project.output("a", APP + body, "posts")
    first, second = project.verify()["posts"], project.verify()["posts"]
    assert (first.state, second.state, second.kept) == ("failed", "failed", True)
    assert "the test names hooks.example.invalid" in second.message
    assert project.kept() == {"posts": "failed"}
