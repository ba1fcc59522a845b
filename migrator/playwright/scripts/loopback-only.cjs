// Preloaded into every Node process of a verification: refuses to reach beyond this machine.
// http, https, tls, fetch and WebSocket all connect through net.Socket.
const dgram = require("node:dgram");
const dns = require("node:dns");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");
const { record } = require("./refused-hosts.cjs");

/** @typedef {(this: any, ...args: any[]) => unknown} Method */

const local = new net.BlockList();
local.addSubnet("127.0.0.0", 8);
local.addAddress("0.0.0.0");
local.addAddress("::1", "ipv6");
local.addAddress("::", "ipv6");

/** @param {unknown} host Node treats a missing host as localhost. */
function isLocal(host) {
  if (typeof host !== "string" || !host) return true;
  const family = net.isIP(host);
  return family ? local.check(host, family === 6 ? "ipv6" : "ipv4") : /(^|\.)localhost\.?$/i.test(host);
}

/**
 * @param {string} host
 * @param {string} code
 */
function refusal(host, code) {
  const message = `migrate --verify refused to reach ${host}; pass --allow-network to allow it`;
  return Object.assign(new Error(message), { code });
}

/**
 * Makes `owner[name]` call `refuse` in its place when `hostOf` finds another machine in its arguments.
 * @param {any} owner
 * @param {string} name
 * @param {(args: any[]) => any} hostOf
 * @param {(self: any, host: string, args: any[]) => unknown} refuse
 */
function guard(owner, name, hostOf, refuse) {
  /** @type {Method} */
  const original = owner[name];
  /** @type {Method} */
  const loopbackOnly = function (...args) {
    const host = hostOf(args);
    if (isLocal(host)) return original.apply(this, args);
    record(host);
    return refuse(this, host, args);
  };
  // util.promisify reads its instructions from symbols on the function.
  for (const key of Object.getOwnPropertySymbols(original)) {
    Reflect.set(loopbackOnly, key, Reflect.get(original, key));
  }
  owner[name] = loopbackOnly;
}

/** @param {any[]} args */
function socketHost(args) {
  // net.connect() passes on its arguments as one array.
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  if (typeof first === "object" && first) return first.path ? undefined : first.host;
  return second;
}

/**
 * @param {any} socket
 * @param {string} host
 */
function refuseSocket(socket, host) {
  // As with any refused connection, writes are queued and the error comes later.
  socket.connecting = true;
  setImmediate(() => socket.destroy(refusal(host, "ECONNREFUSED")));
  return socket;
}

/** @type {(self: any, host: string, args: any[]) => void} */
function refuseByCallback(self, host, args) {
  const callback = args.findLast((arg) => typeof arg === "function") ?? ((/** @type {Error} */ e) => self.emit("error", e));
  setImmediate(callback, refusal(host, "ENOTFOUND"));
}

/** @type {(self: any, host: string) => Promise<never>} */
const refuseByPromise = (_self, host) => Promise.reject(refusal(host, "ENOTFOUND"));

guard(net.Socket.prototype, "connect", socketHost, refuseSocket);

for (const name of ["connect", "send"]) {
  const address = (/** @type {any[]} */ args) => args.findLast((arg, at) => at > 0 && typeof arg === "string");
  guard(dgram.Socket.prototype, name, address, refuseByCallback);
}

// Looking up an IP address sends no query, and a server does so for the address that it listens on.
const lookedUp = (/** @type {any[]} */ [host]) => (net.isIP(host) ? undefined : host);
guard(dns, "lookup", lookedUp, refuseByCallback);
guard(dns.promises, "lookup", lookedUp, refuseByPromise);

for (const name of Object.keys(dns.promises).filter((key) => /^(resolve|reverse)/.test(key))) {
  const queried = (/** @type {any[]} */ [host]) => host;
  for (const owner of [dns, dns.Resolver.prototype]) guard(owner, name, queried, refuseByCallback);
  for (const owner of [dns.promises, dns.promises.Resolver.prototype]) guard(owner, name, queried, refuseByPromise);
}

syncBuiltinESMExports();
