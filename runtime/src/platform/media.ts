/** Media elements have their state and its events. Nothing is decoded, and their time stands still. */

import { newEvent, wrapSetter } from "../base/patch";
import { approximate } from "../base/capabilities";
import { requireFinite } from "../base/webidl";
import { type Environment, refuse } from "./environment";
import { instance } from "./unsupported-apis";
import { mixIn } from "./properties";

interface State {
  paused: boolean;
  currentTime: number;
  currentSrc: string;
  textTracks?: object;
}

const PLAYABLE =
  /^((audio|video)\/(mp4|webm|ogg|mpeg|mp3|wav|x-wav|aac|flac|x-m4a)|application\/(vnd\.apple\.|x-)mpegurl)\b/i;
const ENOUGH_DATA = 4;
const NOMINAL_SECONDS = 60;

const states = new WeakMap<object, State>();
const of = (media: object): State =>
  states.get(media) ??
  states.set(media, { paused: true, currentTime: 0, currentSrc: "" }).get(media)!;

/** `request` resolves to the URL that an element has loaded, if any. Returns a function to call with that URL. */
export function installMedia(
  environment: Environment,
  request: (media: Element, isAfresh: boolean) => Promise<string | undefined>,
): (media: HTMLMediaElement, url: string) => void {
  const { window, loop } = environment;
  const tell = (media: HTMLMediaElement, types: string): void => {
    for (const type of types.split(" "))
      loop.queue(() => media.dispatchEvent(newEvent(window, type)));
  };
  const aborted = (): Error =>
    new window.DOMException(
      "The play() request was interrupted by a call to pause().",
      "AbortError",
    );
  const members: ThisType<HTMLMediaElement> & object = {
    error: null,
    get paused() {
      return of(this).paused;
    },
    get currentSrc() {
      return of(this).currentSrc;
    },
    get readyState() {
      return this.currentSrc ? ENOUGH_DATA : 0;
    },
    get duration() {
      return this.currentSrc ? NOMINAL_SECONDS : NaN;
    },
    get currentTime() {
      return of(this).currentTime;
    },
    set currentTime(time: number) {
      requireFinite(window, time);
      of(this).currentTime = time;
      if (this.currentSrc) tell(this, "seeking timeupdate seeked");
    },
    get textTracks() {
      return (of(this).textTracks ??= instance(window, "TextTrackList", {
        length: 0,
        [Symbol.iterator]: [].values,
      }));
    },
    get srcObject() {
      return null;
    },
    // Only null can be assigned, since a stream cannot be made.
    set srcObject(_) {},
    preservesPitch: true,
    canPlayType: (type: string) =>
      !PLAYABLE.test(type) ? "" : /codecs|mpeg$|mp3|aac|flac/.test(type) ? "probably" : "maybe",
    load() {
      Object.assign(of(this), { paused: true, currentTime: 0, currentSrc: "" });
      void request(this, true);
    },
    play() {
      approximate("media");
      const wasPaused = this.paused;
      of(this).paused = false;
      if (wasPaused) tell(this, "play");
      return new environment.Promise<void>((resolve, reject) => {
        const answer = (url?: string): void => {
          if (this.paused) return reject(aborted());
          if (!url)
            return reject(
              new window.DOMException(
                "Failed to load because no supported source was found.",
                "NotSupportedError",
              ),
            );
          if (wasPaused) tell(this, "playing");
          loop.queue(resolve);
        };
        if (this.hasAttribute("src") || this.querySelector("source"))
          void request(this, false).then(answer);
      });
    },
    pause() {
      if (!this.paused) tell(this, "timeupdate pause");
      of(this).paused = true;
    },
  };
  mixIn(window.HTMLMediaElement.prototype, members);
  wrapSetter(window.HTMLMediaElement.prototype, "playbackRate", (_, set, value) => {
    const rate = Number(value);
    if (rate && (rate < 1 / 16 || rate > 16))
      refuse(
        environment,
        "NotSupportedError",
        `The provided playback rate (${rate}) is not in the supported playback range.`,
      );
    set(value);
  });
  return (media, url) => {
    approximate("media");
    of(media).currentSrc = url;
    tell(media, "loadstart durationchange loadedmetadata loadeddata canplay canplaythrough");
    if (media.autoplay && (media.muted || media.defaultMuted)) media.play().catch(() => {});
  };
}
