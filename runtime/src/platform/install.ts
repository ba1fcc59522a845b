/** The Web APIs that jsdom lacks. Each is made at its first use. */

import { URLPattern } from "urlpattern-polyfill/urlpattern";

import { defineAll } from "../base/patch";
import { installAnimations } from "./animations";
import { installBuiltIns } from "./built-ins";
import { installCanvas } from "./canvas";
import { installClipboard } from "./clipboard";
import { closeWatcherClass } from "./close-watcher";
import { cookieStore } from "./cookie-store";
import { installDevices } from "./navigator-apis";
import { type Environment, isSecure } from "./environment";
import { installFonts } from "./fonts";
import { installGeometry } from "./geometry";
import { provide } from "./unsupported-apis";
import { installMessaging } from "./messaging";
import { installPageApis, trustedTypes } from "./page-apis";
import { installScheduling } from "./scheduling";
import { defineAllLazy } from "./services";
import { cacheStorage } from "./locks-caches";
import { installSvg } from "./svg";
import { installLocale } from "./time-zone";

/** For a page or a worker. */
export function installSharedApis(environment: Environment): void {
  const { window } = environment;
  installBuiltIns(window);
  installLocale(window, environment.settings);
  installMessaging(environment);
  installScheduling(environment);
  provide(window, { URLPattern: () => class extends URLPattern {} });
  defineAllLazy(window, {
    caches: () => cacheStorage(environment),
    trustedTypes: () => trustedTypes(environment),
  });
  defineAll(window, {
    isSecureContext: isSecure(environment),
    reportError: (error: unknown) => environment.report(error),
  });
}

export function installWindowApis(environment: Environment): void {
  const { window } = environment;
  for (const install of [
    installGeometry,
    installCanvas,
    installAnimations,
    installFonts,
    installClipboard,
    installPageApis,
    installDevices,
  ])
    install(environment);
  installSvg(window);
  defineAllLazy(window, { cookieStore: () => cookieStore(environment) });
  provide(window, { CloseWatcher: () => closeWatcherClass(environment) });
  // Our generated event classes work, and have more members than the polyfills that a harness gets.
  provide(window, {
    PointerEvent: () => ({ getCoalescedEvents: () => [], getPredictedEvents: () => [] }),
    Touch: () =>
      class {
        constructor(fields: object) {
          defineAll(this, {
            clientX: 0,
            clientY: 0,
            pageX: 0,
            pageY: 0,
            screenX: 0,
            screenY: 0,
            ...fields,
          });
        }
      },
  });
}
