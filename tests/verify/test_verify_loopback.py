"""The network guard. Node's own connect, send and lookup are replaced first, so nothing can get out."""

import json
import subprocess

from migrator.runners.environment import SCRIPTS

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
    seen = json.loads(node("-e", PROBE, SCRIPTS / "loopback.cjs", json.dumps(local + remote)))
    refusal = "migrate --verify refused to reach {}; pass --allow-network to allow it"
    assert seen == {host: ["let through"] for host in local} | {
        host: [refusal.format(host)] for host in remote
    }


def test_a_server_of_the_tests_own_is_reached():
    assert node("--require", SCRIPTS / "loopback.cjs", "-e", SERVES) == "served\n"
