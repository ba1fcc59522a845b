/** `performance`: marks, measures and the navigation entry. Nothing is painted, so there are no paint entries. */

import { approximate } from "../base/capabilities";
import { type Environment, refuse } from "./environment";
import { instance, provide } from "./unsupported-apis";
import { defineLazy, mixIn } from "./properties";

/** In milliseconds since the navigation began. */
export interface ResponseTiming {
  responseStart: number;
  responseEnd: number;
}

interface Entry {
  name: string;
  entryType: string;
  startTime: number;
  duration: number;
}

const ENTRY_TYPES =
  "element event first-input largest-contentful-paint layout-shift long-animation-frame longtask mark measure navigation paint resource visibility-state";
const EARLY_STEPS =
  `fetchStart domainLookupStart domainLookupEnd connectStart connectEnd requestStart
  responseStart responseEnd`.split(/\s+/);
const SKIPPED_STEPS =
  "redirectStart redirectEnd secureConnectionStart unloadEventStart unloadEventEnd".split(" ");
const STEPS_BY_EVENT = {
  DOMContentLoaded: ["domInteractive", "domContentLoadedEventStart", "domContentLoadedEventEnd"],
  load: ["domComplete", "loadEventStart", "loadEventEnd"],
};

const all = (names: string[], value: number): Record<string, number> =>
  Object.fromEntries(names.map((name) => [name, value]));

function noteUse(type = "any"): void {
  if (!/^(mark|measure|navigation)$/.test(type)) approximate("performance");
}

function toJSON(this: object): object {
  return { ...this, toJSON: undefined };
}

/** `arrival` is how the document was reached. A worker has none. */
export function installPerformance(
  environment: Environment,
  timeOrigin: number,
  arrival?: NavigationTimingType,
  timing?: ResponseTiming,
): void {
  const { window, loop } = environment;
  let entries: Entry[] = [];
  const observers = new Set<(entry: Entry) => void>();
  const steps: Record<string, number> = {
    ...all(EARLY_STEPS, 0.1),
    ...timing,
    ...all([...SKIPPED_STEPS, ...Object.values(STEPS_BY_EVENT).flat()], 0),
  };

  const navigation = (): Entry[] =>
    arrival
      ? [
          instance(window, "PerformanceNavigationTiming", {
            ...steps,
            ...all(
              "startTime redirectCount activationStart workerStart transferSize encodedBodySize decodedBodySize criticalCHRestart firstInterimResponseStart finalResponseHeadersStart".split(
                " ",
              ),
              0,
            ),
            name: environment.url,
            entryType: "navigation",
            initiatorType: "navigation",
            type: arrival,
            duration: steps.loadEventEnd,
            nextHopProtocol: "http/1.1",
            deliveryType: "",
            navigationId: 1,
            renderBlockingStatus: "non-blocking",
            contentType: "text/html",
            contentEncoding: "",
            notRestoredReasons: null,
            confidence: null,
            serverTiming: [],
            toJSON,
          }) as unknown as Entry,
        ]
      : [];
  const queries = (list: () => Entry[]): object => {
    const where = (holds: (entry: Entry) => boolean, type?: string): Entry[] => {
      if (list === recorded) noteUse(type);
      return window.Array.from(list().filter(holds)).sort((a, b) => a.startTime - b.startTime);
    };
    return {
      getEntries: () => where(() => true),
      getEntriesByType: (type: string) => where(({ entryType }) => entryType === type, type),
      getEntriesByName: (wanted: string, type?: string) =>
        where(
          ({ name, entryType }) => name === wanted && entryType === (type ?? entryType),
          type ?? (URL.canParse(wanted) ? undefined : "mark"),
        ),
    };
  };
  const recorded = (): Entry[] => [...navigation(), ...entries];
  const add = (className: string, fields: Entry & { detail: unknown }): Entry => {
    const entry = instance(window, className, { ...fields, navigationId: 1, toJSON });
    entries.push(entry);
    for (const observe of observers) observe(entry);
    return entry;
  };
  const clear = (type: string) => (name?: string) =>
    void (entries = entries.filter(
      (each) => each.entryType !== type || each.name !== (name ?? each.name),
    ));
  const timeOf = (mark?: string | number): number | undefined => {
    if (typeof mark !== "string") return mark ?? undefined;
    const found = entries
      .filter(({ name, entryType }) => name === mark && entryType === "mark")
      .at(-1);
    const time = found?.startTime ?? (mark === "navigationStart" ? 0 : steps[mark]);
    return time ?? refuse(environment, "SyntaxError", `The mark '${mark}' does not exist.`);
  };

  const members = {
    ...queries(recorded),
    timeOrigin,
    now: () => loop.now(),
    toJSON: () => ({ timeOrigin }),
    mark: (name: string, { startTime = loop.now(), detail = null }: PerformanceMarkOptions = {}) =>
      add("PerformanceMark", {
        name: String(name),
        entryType: "mark",
        startTime,
        duration: 0,
        detail,
      }),
    measure(name: string, from?: string | PerformanceMeasureOptions, to?: string) {
      const options = typeof from === "object" && from ? from : { start: from, end: to };
      const [start, end, { duration, detail = null }] = [
        timeOf(options.start),
        timeOf(options.end),
        options,
      ];
      const hasLength = duration !== undefined;
      const last = end ?? (hasLength && start !== undefined ? start + duration : loop.now());
      const startTime = start ?? (hasLength ? last - duration : 0);
      return add("PerformanceMeasure", {
        name: String(name),
        entryType: "measure",
        startTime,
        duration: last - startTime,
        detail,
      });
    },
    clearMarks: clear("mark"),
    clearMeasures: clear("measure"),
    clearResourceTimings() {},
    setResourceTimingBufferSize() {},
    get timing() {
      const times = Object.entries(steps).map(([name, time]) => [
        name,
        time && Math.round(timeOrigin + time),
      ]);
      return {
        ...Object.fromEntries(times),
        ...all(["navigationStart", "domLoading"], timeOrigin),
        toJSON,
      };
    },
    navigation: {
      type: ["navigate", "reload", "back_forward"].indexOf(arrival!),
      redirectCount: 0,
      TYPE_NAVIGATE: 0,
      TYPE_RELOAD: 1,
      TYPE_BACK_FORWARD: 2,
    },
    memory: { totalJSHeapSize: 1e7, usedJSHeapSize: 1e7, jsHeapSizeLimit: 376e7 },
    interactionCount: 0,
  };
  provide(window, {
    Performance: () => members,
    PerformanceObserver: () =>
      class PerformanceObserver {
        static supportedEntryTypes = ENTRY_TYPES.split(" ");
        #types = new Set<string>();
        #records: Entry[] = [];
        #hear: (entry: Entry) => void;
        constructor(callback: (list: object, observer: object, options: object) => void) {
          const deliver = (): void => {
            const records = this.takeRecords();
            if (records.length)
              callback(
                instance(
                  window,
                  "PerformanceObserverEntryList",
                  queries(() => records),
                ),
                this,
                {},
              );
          };
          this.#hear = (entry) => {
            if (this.#types.has(entry.entryType) && this.#records.push(entry) === 1)
              loop.queue(deliver);
          };
        }
        observe({ type = "", entryTypes = [type], buffered }: PerformanceObserverInit): void {
          for (const each of entryTypes) this.#types.add(each);
          entryTypes.forEach(noteUse);
          observers.add(this.#hear);
          if (buffered)
            for (const entry of recorded()) if (entry.entryType === type) this.#hear(entry);
        }
        disconnect(): void {
          observers.delete(this.#hear);
          this.#records = [];
        }
        takeRecords(): Entry[] {
          return this.#records.splice(0);
        }
      },
  });
  defineLazy(window, "performance", () => instance(window, "Performance", {}));
  if (!arrival) return;
  for (const [type, names] of Object.entries(STEPS_BY_EVENT))
    window.addEventListener(type, () => Object.assign(steps, all(names, loop.now())), {
      once: true,
    });
  // jsdom's `timeStamp` is an epoch time. Ours is taken on first read, which is during dispatch.
  const stamps = new WeakMap<object, number>();
  mixIn(window.Event.prototype, {
    get timeStamp() {
      return stamps.get(this) ?? stamps.set(this, loop.now()).get(this);
    },
  });
}
