// Notes when a web app's test waited, and for what. migrator/web/time_sinks.py reads the spans.

/**
 * @typedef {{name: string, file: string, line: number, start: number, end: number, types_password?: boolean}} Span
 * @typedef {{spans?: Span[], overhead?: number, hasDevServer?: boolean}} Timed
 * @typedef {ReturnType<typeof createTimeline>} Timeline
 */

const DEV_CLIENT = /\/@vite\/client|\/_next\/static\/(development\/|.*hmr-client|chunks\/main(-app)?\.js)/;

/** @param {() => Timed | undefined} currentTest */
function createTimeline(currentTest) {
  /** @type {WeakMap<object, () => void>} */
  const writes = new WeakMap();

  /** Returns a function that ends the span. @type {(name: string, file: string, line: number) => (element?: string) => void} */
  function begin(name, file, line) {
    const test = currentTest();
    // The time spent on snapshots of the page does not count as the test's.
    const now = () => (performance.now() - (test?.overhead ?? 0)) / 1000;
    const start = now();
    return (element = "") => {
      const span = { name, file, line, start, end: now(), types_password: element.includes(' type="password"') };
      if (test) (test.spans ??= []).push(span);
    };
  }

  return {
    begin,
    /** @type {(name: string, value: any) => void} */
    event(name, value) {
      if (name === "response") writes.get(value.request())?.();
      const test = name === "request" && currentTest();
      if (!test) return;
      if (value.method() === "POST") writes.set(value, begin("post", "", 0));
      test.hasDevServer ||= DEV_CLIENT.test(value.url());
    },
  };
}

module.exports = { createTimeline };
