/** The settings that never reach a context, and yet may change what a test sees. Unknown ones need a browser. */

import { isDeepStrictEqual } from "node:util";

import type { TestInfo } from "@playwright/test";

const words = (text: string): string[] => text.split(/\s+/);

/** Playwright's own option fixtures that the emulator follows, or that change only what is recorded. */
const FIXTURES = words(`actionTimeout navigationTimeout testIdAttribute contextOptions browserName
  defaultBrowserType connectOptions headless channel launchOptions screenshot trace video`);
const LAUNCH =
  words(`args artifactsDir channel chromiumSandbox devtools downloadsPath env executablePath
  firefoxUserPrefs handleSIGHUP handleSIGINT handleSIGTERM headless ignoreDefaultArgs logger slowMo timeout
  tracesDir`);
/** Chromium's switches for processes, graphics and devices, and those that only lift a restriction. */
const SWITCH =
  /^--(no-|use-|allow-|ignore-|mute-|hide-|start-|window-|font-|force-(color|device)|headless|single-process|autoplay-|remote-debugging|js-flags|unsafely-|enable-(unsafe|gpu|webgl|logging|features|precise)|disable-(?!javascript|local-storage|databases|reading|blink-features=(?!AutomationControlled$)))/;
/** The parts of the config's `expect`, with the keys of those that concern an assertion on a page. */
const EXPECT: Record<string, string[] | undefined> = {
  timeout: undefined,
  toHaveScreenshot: undefined,
  toMatchSnapshot: undefined,
  toPass: words("timeout intervals"),
  toMatchAriaSnapshot: words("pathTemplate children"),
};

export type Definitions = Record<string, unknown>;

/** The defaults of Playwright's own options that are unknown here, and are not passed to contexts. */
export function unknownOptions(own: Definitions, inContexts: string): Definitions {
  const unknown = Object.entries(own).flatMap(([name, definition]) => {
    const [initial, { option = false } = {}] = Array.isArray(definition) ? definition : [];
    const isKnown = FIXTURES.includes(name) || new RegExp(`\\b${name}\\b`).test(inContexts);
    return option && !isKnown && !name.startsWith("_") ? [[name, initial]] : [];
  });
  return Object.fromEntries(unknown);
}

function unknownKeys(prefix: string, given: object | undefined, known: string[]): string[] {
  return Object.entries(given ?? {})
    .filter(([name, value]) => value !== undefined && !known.includes(name))
    .map(([name]) => `${prefix}.${name}`);
}

/** The first setting of the running test that the emulator does not know. `given` has the fixtures' values. */
export function unknownSetting(info: TestInfo, given: Definitions, defaults: Definitions) {
  // The config's `expect` has no public API.
  const project = Reflect.get(info, "_projectInternal") ?? Reflect.get(info.project, "_internal");
  const expect: Record<string, object> = project?.expect ?? {};
  const launch = (given.launchOptions ?? {}) as { args?: string[] };
  const isSet = ([name, initial]: [string, unknown]): boolean =>
    Reflect.get(info.project.use, name) !== undefined ||
    (typeof initial !== "function" && !isDeepStrictEqual(given[name], initial));
  return [
    ...Object.entries(defaults)
      .filter(isSet)
      .map(([name]) => name),
    ...unknownKeys("launchOptions", launch, LAUNCH),
    ...(launch.args ?? []).filter((arg) => !SWITCH.test(arg)).map((arg) => arg.split("=")[0]),
    ...(project ? [] : ["expect"]),
    ...unknownKeys("expect", expect, Object.keys(EXPECT)),
    ...Object.entries(EXPECT).flatMap(([name, known]) =>
      known ? unknownKeys(`expect.${name}`, expect[name], known) : [],
    ),
  ].at(0);
}
