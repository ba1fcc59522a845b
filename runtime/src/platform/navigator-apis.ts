/** The `navigator` APIs of a headless browser, which has no devices and whose prompts nobody answers. */

import { unsupported } from "../base/errors";
import { defineAll, type DomWindow, newEvent } from "../base/patch";
import { type Environment, refuse, violatesPolicy } from "./environment";
import { instance, provide } from "./unsupported-apis";
import { mixIn } from "./properties";
import { defineAllLazy, service } from "./services";
import { lockManager } from "./locks-caches";

const PERMISSIONS =
  /^(geolocation|notifications|push|midi|camera|microphone|background-(fetch|sync)|persistent-storage|accelerometer|gyroscope|magnetometer|clipboard-(read|write)|payment-handler|idle-detection|periodic-background-sync|screen-wake-lock|display-capture|(top-level-)?storage-access|window-management|local-\w+(-access)?)$/;

const GATED =
  /^(geolocation|camera|microphone|midi|clipboard-.*|screen-wake-lock|display-capture)$/;

function stateOf(
  { settings: { permissions }, permits }: Environment,
  name: string,
): PermissionState {
  if (!permissions && GATED.test(name) && !permits(name)) return "denied";
  // Granting some permissions denies all others.
  return permissions ? (permissions.includes(name) ? "granted" : "denied") : "prompt";
}

function geolocation(environment: Environment): object {
  const { window, settings, loop } = environment;
  const watches = new Map<number, () => void>();
  let lastId = 0;
  const answer = (found: (position: object) => void, failed?: (error: object) => void): void => {
    const isBarred = violatesPolicy(environment, "geolocation");
    const isGranted = !isBarred && stateOf(environment, "geolocation") === "granted";
    if (isGranted && !settings.geolocation) unsupported("Geolocation without a position");
    if (!isGranted)
      return failed?.(
        instance(window, "GeolocationPositionError", {
          code: 1,
          message: isBarred
            ? "Geolocation has been disabled in this document by permissions policy."
            : "User denied Geolocation",
        }),
      );
    const coords = {
      accuracy: 0,
      altitude: null,
      altitudeAccuracy: null,
      heading: null,
      speed: null,
      ...settings.geolocation,
    };
    found(instance(window, "GeolocationPosition", { coords, timestamp: Date.now() }));
  };
  return service(environment, "Geolocation", {
    getCurrentPosition: (...callbacks: Parameters<typeof answer>) =>
      loop.queue(() => answer(...callbacks)),
    watchPosition(...callbacks: Parameters<typeof answer>) {
      const id = ++lastId;
      let last: unknown = null;
      const look = (): void => {
        watches.set(id, loop.after(16, look));
        if (last === settings.geolocation) return;
        last = settings.geolocation;
        answer(...callbacks);
      };
      watches.set(id, loop.after(0, look));
      return id;
    },
    clearWatch: (id: number) => watches.get(id)?.(),
  });
}

function userAgentData(environment: Environment): object {
  const { userAgent } = environment.window.navigator;
  const [, full = "", version = ""] = /Chrome\/((\d+)[\d.]*)/.exec(userAgent) ?? [];
  const brands = ["Chromium", "HeadlessChrome"].map((brand) => ({ brand, version }));
  const systems = {
    Android: "Android",
    iPhone: "iOS",
    iPad: "iOS",
    Windows: "Windows",
    Macintosh: "macOS",
  };
  const platform =
    Object.entries(systems).find(([word]) => userAgent.includes(word))?.[1] ?? "Linux";
  const basics = { brands, mobile: !!environment.settings.isMobile, platform };
  const details = {
    architecture: "x86",
    bitness: "64",
    model: "",
    platformVersion: "",
    uaFullVersion: full,
    fullVersionList: brands,
    wow64: false,
  };
  return service(environment, "NavigatorUAData", {
    ...basics,
    toJSON: () => basics,
    getHighEntropyValues: async (hints: string[]) => ({
      ...basics,
      ...Object.fromEntries(Object.entries(details).filter(([name]) => hints.includes(name))),
    }),
  });
}

function notificationClass(environment: Environment): object {
  const { window, loop } = environment;
  return class extends window.EventTarget {
    // Headless Chromium shows no notifications, whatever has been granted.
    static permission = "denied";
    static requestPermission(callback?: (state: string) => void): Promise<string> {
      const state = stateOf(environment, "notifications").replace("prompt", "default");
      loop.queue(() => callback?.(state));
      return environment.Promise.resolve(state);
    }
    constructor(title: string, options?: NotificationOptions) {
      super();
      defineAll(this, { body: "", tag: "", icon: "", data: null, ...options, title });
      loop.queue(() => this.dispatchEvent(newEvent(window, "error")));
    }
    close(): void {}
  };
}

function installScreen(window: DomWindow, { settings }: Environment): void {
  const size = (): { width: number; height: number } =>
    settings.screen ?? { width: window.innerWidth, height: window.innerHeight };
  for (const [name, side] of [
    ["width", "width"],
    ["availWidth", "width"],
    ["height", "height"],
    ["availHeight", "height"],
  ] as const)
    Object.defineProperty(window.screen, name, { get: () => size()[side], configurable: true });
  defineAll(window.Screen.prototype, { availLeft: 0, availTop: 0, isExtended: false });
  const orientation = {
    angle: 0,
    get type() {
      return settings.isMobile && size().height > size().width
        ? "portrait-primary"
        : "landscape-primary";
    },
  };
  defineAllLazy(window.Screen.prototype, {
    orientation: () => instance(window, "ScreenOrientation", orientation),
  });
}

export function installDevices(environment: Environment): void {
  const { window } = environment;
  const make = (name: string, members: object) => () => service(environment, name, members);
  const refusing = (name: string, message: string) => async () =>
    refuse(environment, name, message);
  const { prototype } = window.Navigator;
  defineAllLazy(prototype, {
    locks: () => lockManager(environment),
    geolocation: () => geolocation(environment),
    userAgentData: () => userAgentData(environment),
    connection: make("NetworkInformation", {
      effectiveType: "4g",
      rtt: 0,
      downlink: 10,
      saveData: false,
    }),
    // Each `evaluate`, and so each step of a test, counts as a gesture.
    userActivation: make("UserActivation", { hasBeenActive: true, isActive: true }),
    scheduling: make("Scheduling", { isInputPending: () => false }),
    wakeLock: make("WakeLock", {
      request: refusing("NotAllowedError", "Wake Lock permission request denied"),
    }),
    gpu: make("GPU", { requestAdapter: async () => null }),
    virtualKeyboard: make("VirtualKeyboard", {}),
    windowControlsOverlay: make("WindowControlsOverlay", { visible: false }),
    mediaSession: make("MediaSession", {
      metadata: null,
      playbackState: "none",
      setActionHandler() {},
      setPositionState(state: MediaPositionState | null = {}) {
        const { duration = NaN, position = 0, playbackRate } = state ?? {};
        if (
          Object.keys(state ?? {}).length &&
          !(position >= 0 && position <= duration && playbackRate !== 0)
        )
          throw new window.TypeError("The provided position state is not valid.");
      },
    }),
    mediaDevices: make("MediaDevices", { enumerateDevices: async () => [] }),
    storage: make("StorageManager", {
      estimate: async () => ({ quota: 10 * 2 ** 30, usage: 0, usageDetails: {} }),
      persist: async () => false,
      persisted: async () => false,
    }),
    permissions: make("Permissions", {
      async query({ name }: PermissionDescriptor) {
        if (!PERMISSIONS.test(name))
          throw new window.TypeError(
            `The provided value '${name}' is not a valid enum value of type PermissionName.`,
          );
        return mixIn(instance(window, "PermissionStatus", { name }), {
          get state() {
            return stateOf(environment, name);
          },
        });
      },
    }),
  });
  const battery = { charging: true, chargingTime: 0, dischargingTime: Infinity, level: 1 };
  defineAll(prototype, {
    doNotTrack: null,
    deviceMemory: 8,
    pdfViewerEnabled: false,
    vibrate: () => true,
    getGamepads: () =>
      environment.permits("gamepad")
        ? [null, null, null, null]
        : refuse(
            environment,
            "SecurityError",
            'Access to the feature "gamepad" is disallowed by permissions policy.',
          ),
    getBattery: () => environment.Promise.resolve(instance(window, "BatteryManager", battery)),
    setAppBadge: () => environment.Promise.resolve(),
    clearAppBadge: () => environment.Promise.resolve(),
  });
  provide(window, {
    Notification: () => notificationClass(environment),
    MediaMetadata: () =>
      class {
        constructor(fields?: object) {
          defineAll(this, { title: "", artist: "", album: "", artwork: [], ...fields });
        }
      },
  });
  defineAllLazy(window, {
    speechSynthesis: make("SpeechSynthesis", {
      speaking: false,
      pending: false,
      paused: false,
      getVoices: () => [],
      cancel() {},
    }),
  });
  installScreen(window, environment);
}
