/**
 * Which Playwright projects a migrated test runs in: one for each set of options that its original had.
 * migrator/playwright/listing.py draws the same lines for the originals.
 */

import path from "node:path";
import { isDeepStrictEqual } from "node:util";

import { filtersTests, greps, hasSpec } from "../browsers/selection";
import type { PlaywrightProject, RunningApp, Settings } from "./settings";

// Options that choose the browser, or what is recorded of a run.
const OF_THE_BROWSER =
  /^(browserName|defaultBrowserType|channel|launchOptions|connectOptions|headless|userAgent|screen|deviceScaleFactor|trace|video|screenshot)$/;
// Playwright's defaults for what its desktop devices spell out.
const DEFAULTS = { viewport: { width: 1280, height: 720 }, isMobile: false, hasTouch: false };

function optionsOf({ use }: PlaywrightProject): object {
  const given = Object.entries(use).filter(
    ([name, value]) => value !== undefined && !OF_THE_BROWSER.test(name),
  );
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}

export function areAlike(one: PlaywrightProject, other: PlaywrightProject): boolean {
  return isDeepStrictEqual(optionsOf(one), optionsOf(other));
}

function isChromium({ use }: PlaywrightProject): boolean {
  return (use.channel ?? use.browserName ?? use.defaultBrowserType ?? "chromium") === "chromium";
}

/** Those that migrated tests may run in. Of several that are alike, the first stands for all. */
export function takenProjects(app: RunningApp, settings: Settings): PlaywrightProject[] {
  const { playwrightProjects: names } = settings;
  if (!names) return [app.playwright];
  const taken = app.projects.filter(({ projectName }) => names.includes(projectName));
  return [...taken.filter(isChromium), ...taken.filter((each) => !isChromium(each))];
}

/**
 * Whether the project of this name runs a test, whose `words` are its titles and tags. Without them, whether
 * it may run any test of the spec.
 */
export function runsIn(
  name: string,
  projects: PlaywrightProject[],
  spec: string | undefined,
  words?: string[],
): boolean {
  const withSpec = projects.filter(({ selection }) => !spec || hasSpec(selection, spec));
  const selecting = withSpec.filter(({ projectName, selection, rootTestDir, tags }) => {
    const title = [projectName, path.relative(rootTestDir, spec ?? rootTestDir), ...tags];
    return !words || greps(selection, [...title, ...words].join(" "));
  });
  // A test that the config has lost track of may have no other copy, so it still runs.
  if (!selecting.length) return name === (withSpec[0] ?? projects[0])?.projectName;
  const own = selecting.find(({ projectName }) => projectName === name);
  const earlier = own ? selecting.slice(0, selecting.indexOf(own)) : [];
  const standsIn = (other: PlaywrightProject): boolean =>
    !!own && areAlike(own, other) && (!!words || !filtersTests(other.selection));
  return !!own && !earlier.some(standsIn);
}
