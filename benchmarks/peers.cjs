// engines.py loads this into each Node process. It sets up the browser of Playwright's workers, and, as a
// reporter, adds up the suite's sleeps.
const { appendFileSync } = require("node:fs");
const Module = require("node:module");

const { BENCHMARK_WAY: way, BENCHMARK_CDP: endpoint, BENCHMARK_SLEEPS: sleeps } = process.env;
const WORKER = /[\\/]lib[\\/](common[\\/]process|worker[\\/]workerProcessEntry)\.js$/;
// Faster than a route that aborts them, which would also switch the HTTP cache off.
const TUNING = ["--blink-settings=imagesEnabled=false", "--disable-remote-fonts"];

function withoutVideo(browser) {
  const newContext = browser.newContext.bind(browser);
  browser.newContext = (options) => newContext({ ...options, recordVideo: undefined });
  return browser;
}

function setUp({ chromium }) {
  const launch = chromium.launch.bind(chromium);
  chromium.launch = async (options) => {
    if (way === "lightpanda") return withoutVideo(await chromium.connectOverCDP(endpoint));
    const defaults = chromium._playwright?._defaultLaunchOptions ?? chromium._defaultLaunchOptions;
    const args = [...(options?.args ?? defaults?.args ?? []), ...(way === "tuned" ? TUNING : [])];
    return withoutVideo(await launch({ ...options, args }));
  };
}

if (process.send && WORKER.test(process.argv[1] ?? "")) {
  const load = Module._load;
  Module._load = (name, ...rest) => {
    const exports = load(name, ...rest);
    if (name !== "playwright-core" || !exports.chromium) return exports;
    if (!Object.hasOwn(exports.chromium, "launch")) setUp(exports);
    return exports;
  };
}

module.exports = class {
  printsToStdio = () => false;

  onStepEnd(_test, _result, { title, duration }) {
    if (/waitForTimeout|^Wait for timeout/.test(title)) appendFileSync(sleeps, `${duration / 1000}\n`);
  }
};
