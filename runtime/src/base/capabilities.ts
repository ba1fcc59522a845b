/**
 * What the emulator of web apps does as Chromium does, what it approximates, and what it lacks.
 * runtime/tests/capabilities.test.ts writes docs/emulator.md's tables from this one.
 */

import { currentRun } from "./current-run";

export const CAPABILITIES = {
  faithful: {
    "Locators, assertions":
      "Your Playwright's own selector engine, matchers and messages. Frame locators, handles, locator handlers, custom engines, `strictSelectors`, `locateOnlyVisible`, aria snapshots with the config's `children`, and `toHaveCSS` where the value needs no layout",
    Actions:
      "Waiting until visible, enabled, editable and not under a modal dialog or a layer that fills the screen or its container. Chromium's pointer and key events, with microtasks between listeners",
    "Time limits":
      "One for each call, which also runs during a navigation. `goto` and the waits for a load or an address take the navigation timeout",
    "Page and context":
      "`evaluate` with Playwright's serialiser, `setContent`, exposed functions, dialogs, downloads, console messages, routes, `request`, `storageState`, permissions, `timezoneId` and `locale` for pages only, and Playwright's own `clock`",
    Documents:
      "The standard's parser, stopping for each script. `document.write`, encodings, redirects, `Refresh`, history, `beforeunload`, iframes, pop-ups with `opener` and `noopener`, `<base target>`. With `isMobile`, a page without a viewport tag is 980 px wide",
    Scripts:
      "Classic and module, in the standard's order, on an ordinary global object. `currentScript`, import maps, `import()`, JSON and CSS modules, dedicated workers",
    Styles:
      "The cascade with layers, nesting, variables, media queries and states such as `:hover`. Each edit of a style sheet applies at once. `getComputedStyle`",
    "Web components":
      "Upgrades, declarative shadow roots, slots, shadow and adopted style sheets, `:host`, `::slotted`, `::part`, `delegatesFocus`, `ElementInternals` and form association",
    "Forms, focus":
      "Validation, implicit and double submission, reset, uploads, keys in date inputs, tab order, `inert`, `<dialog>`, popovers",
    Editing:
      "A caret and a selection in fields and `contenteditable`, with `beforeinput` and `selectionchange`. Undo, the clipboard, and the common `execCommand`s",
    Resources:
      "What Chromium requests: `srcset`, `<picture>`, CSS images and fonts in use, preloads, posters, media. Images have their sizes, and fail if their header does not decode",
    Network:
      "`fetch`, `XMLHttpRequest`, beacons, server-sent events, WebSocket, CORS, the HTTP cache, and cookies with expiry, `SameSite` and prefixes. Their console errors begin as Chromium's do",
    Policies:
      "Content Security Policy, `integrity`, `crossorigin`, `nosniff`, mixed content, referrer policies, `X-Frame-Options`, Permissions-Policy, CORP, COEP and COOP",
    "Console errors":
      "Chromium's own, for an invalid SVG attribute or `pattern`, an invalid control that cannot be focused, and `preventDefault` in a passive listener",
    "Other APIs":
      "Web storage, IndexedDB, `caches`, locks, messaging, `scheduler`, `performance` marks, `DOMMatrix`, `DataTransfer`, `FontFace`, `URLPattern`, XPath. Each global and member of headless Chromium is there for a feature test",
  },
  /** The keys are what migrate.lock records. */
  approximated: {
    sizes:
      "Sizes and places come from a nominal layout: blocks, lines, flex, grid and positioning by the page's CSS, with half an em for each character. They agree with one another, not with Chromium. `ResizeObserver` follows them",
    scrolling:
      "Offsets, `scrollIntoView` and `scroll` events, on that layout. Scrolling is never smooth",
    intersections:
      "`IntersectionObserver`, on that layout. A lazy image or frame loads once it is rendered, however far away",
    "hit-testing":
      "`elementFromPoint`, a click's `position`, the part of a component or wrapper that a click lands on, and the character at which it puts the caret",
    "container-queries": "The viewport stands in for the container's size",
    motion:
      "Values change at once, and computed durations are zero. The events and promises of transitions, animations and view transitions come on time. A change of an attribute starts a transition, and a state such as `:hover` does not",
    canvas: "A 2D context keeps its state and draws nothing",
    media:
      "A file that arrives is ready and lasts 60 s. `play` and `pause` change its state, and its time stands still",
    decoding: "`decode()` judges an image by its start and its end",
    streaming: "A page that is sent without `Content-Length` is parsed once all of it has arrived",
    performance: "There are no entries for resources, paints, long tasks or input",
    "service-worker":
      "One that handles no requests, such as for push messages, runs until it is active. Its script is a request of the page's, and is not checked for updates",
    coverage: "A fixture that collects `page.coverage` gets none",
  },
  lacking: {
    "Geometry in the test":
      "`boundingBox`, `page.mouse`, `dragTo`, `tap`, `toBeInViewport`, `:below()` and its like. `evaluate` code that returns a size, an offset or a style that depends on layout",
    Pixels:
      "Comparing, reading or replacing a screenshot. Reading a canvas that was drawn on, WebGL, `createImageBitmap`",
    Settings:
      "Any option that is not known, of a call, a matcher, `expect`, `use`, `contextOptions` or `launchOptions`. Among them `proxy`, `recordHar` and `javaScriptEnabled: false`",
    "Playwright's API":
      "Any member that is not implemented, such as `routeWebSocket`, `routeFromHAR`, CDP sessions, and coverage in a test's own code. Answering `confirm` or `prompt` after a timer or I/O",
    "Web APIs":
      "A service worker that handles requests, does I/O or is sent a message, `SharedWorker`, the Navigation API, Web Audio, WebRTC, full screen, synchronous `XMLHttpRequest`, and each other name in `platform/chromium.json` that nothing implements",
    Documents:
      "`file:` addresses, HTML that still streams after 5 s, a document in `<object>` or `<embed>`, locators in a hidden frame, a frame's own history",
    Policies: "CSP's `sandbox` and Trusted Types",
    Styles: "Container style queries, and `@scope` with a limit or without a root",
    Editing:
      "Moving along a line that may wrap or in right-to-left text, and Chromium's own markup for pasted HTML or mixed formatting, unless the page's editor takes over",
    "Blank pages":
      "No absence holds on a page that shows nothing, since the app may have failed to render",
  },
} as const;

export type Approximation = keyof typeof CAPABILITIES.approximated;

/** Records that the page depends on an approximation. A test proven without it falls back to the browser. */
export function approximate(name: Approximation): void {
  currentRun()?.approximated?.(name);
}
