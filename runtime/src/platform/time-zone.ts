/** `locale` and `timezoneId`, for one realm. V8 has one zone and one locale for the whole process. */

import { defineAll, type DomWindow } from "../base/patch";
import type { Settings } from "./environment";

const INTL_CLASSES =
  "Collator DisplayNames ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter".split(
    " ",
  );
const DATE_FORMATS = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"];
const FIELDS = "FullYear Month Date Day Hours Minutes Seconds Milliseconds".split(" ");
const [MINUTE, DAY] = [60_000, 86_400_000];
const DATE_ONLY = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$/;
const HAS_ZONE = /\b(GMT|UTC?|[ECMP][SD]T)\b|[\d ]Z\b|:\d\d(\.\d+)?\s*([ap]m\s*)?[+-]\d/i;

const machine = new Intl.DateTimeFormat().resolvedOptions();

class Zone {
  private readonly offsets = new Map<number, number>();
  private readonly formats: Intl.DateTimeFormat[];

  constructor(timeZone: string) {
    this.formats = (["longOffset", "long"] as const).map(
      (timeZoneName) => new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName }),
    );
  }

  /** How far the wall clock is ahead of UTC. It changes only on the quarter hour. */
  offset(time: number): number {
    const quarter = Math.floor(time / (15 * MINUTE));
    if (Math.abs(time) <= 864e13 && !this.offsets.has(quarter)) {
      const [, sign, hours = 0, minutes = 0, seconds = 0] =
        /GMT(?:([+-])(\d+):(\d+):?(\d+)?)?/.exec(this.formats[0].format(time))!;
      this.offsets.set(
        quarter,
        (sign === "-" ? -1000 : 1000) * (+hours * 3600 + +minutes * 60 + +seconds),
      );
    }
    return this.offsets.get(quarter) ?? NaN;
  }

  /** A wall time that is skipped, or comes twice, has the offset from before the change. */
  instant(wall: number): number {
    const [before, after] = [this.offset(wall - DAY), this.offset(wall + DAY)];
    return wall - ([before, after].find((each) => this.offset(wall - each) === each) ?? before);
  }

  /** The date part and the time part of `Date.prototype.toString`. */
  describe(time: number): string[] {
    const offset = this.offset(time);
    const [weekday, day, month, year, clock] = new Date(time + offset).toUTCString().split(/,? /);
    const shift = new Date(Math.abs(offset)).toISOString().slice(11, 16).replace(":", "");
    const name = this.formats[1].formatToParts(time).at(-1)!.value;
    return [
      `${weekday} ${month} ${day} ${year}`,
      `${clock} GMT${offset < 0 ? "-" : "+"}${shift} (${name})`,
    ];
  }

  parse(text: string): number {
    if (DATE_ONLY.test(text) || HAS_ZONE.test(text)) return Date.parse(text);
    if (Number.isNaN(Date.parse(text))) return NaN;
    return this.instant(Date.parse(/\dT\d/.test(text) ? `${text}Z` : `${text} UTC`));
  }
}

const zones = new Map<string, Zone>();

/** Wraps a function or a class so that `change` rewrites its arguments. */
function withArguments(owner: object, name: string, change: (args: unknown[]) => unknown[]): void {
  const original = Reflect.get(owner, name);
  const proxy = new Proxy(original, {
    apply: (target, self, args) => Reflect.apply(target, self, change(args)),
    construct: (target, args, newTarget) => Reflect.construct(target, change(args), newTarget),
  });
  defineAll(owner, { [name]: proxy });
  if (original.prototype) defineAll(original.prototype, { constructor: proxy });
}

function setZone(window: DomWindow, zone: Zone): void {
  const { prototype } = window.Date;
  const { getTime, setTime } = prototype;
  const wall = (date: Date): Date => new Date(getTime.call(date) + zone.offset(getTime.call(date)));
  for (const field of FIELDS) {
    const [get, set] = ["get", "set"].map((verb) =>
      Reflect.get(Date.prototype, `${verb}UTC${field}`),
    );
    defineAll(prototype, {
      [`get${field}`](this: Date) {
        return get.call(wall(this));
      },
      ...(set && {
        [`set${field}`](this: Date, ...args: unknown[]) {
          return setTime.call(this, zone.instant(set.apply(wall(this), args)));
        },
      }),
    });
  }
  const text = (from: number, to: number) =>
    function (this: Date): string {
      const time = getTime.call(this);
      return Number.isNaN(time) ? "Invalid Date" : zone.describe(time).slice(from, to).join(" ");
    };
  defineAll(prototype, {
    toString: text(0, 2),
    toDateString: text(0, 1),
    toTimeString: text(1, 2),
    getYear(this: Date) {
      return wall(this).getUTCFullYear() - 1900;
    },
    getTimezoneOffset(this: Date) {
      return 0 - Math.trunc(zone.offset(getTime.call(this)) / MINUTE);
    },
  });
  defineAll(window.Date, { parse: (given: unknown) => zone.parse(String(given)) });
  withArguments(window, "Date", (args) => {
    if (args.length > 1) return [zone.instant(Date.UTC(...(args as [number, number])))];
    return typeof args[0] === "string" ? [zone.parse(args[0])] : args;
  });
}

export function installLocale(window: DomWindow, { locale = "en-US", timezoneId }: Settings): void {
  const timeZone = timezoneId === machine.timeZone ? undefined : timezoneId;
  const localized = (position: number) => (args: unknown[]) => {
    const isDefault = args[position] === undefined || (args[position] as unknown[])?.length === 0;
    return isDefault && args[position] !== ""
      ? Object.assign([...args], { [position]: locale })
      : args;
  };
  const zoned = ([locales, options]: unknown[]): unknown[] => {
    const given = (options ?? {}) as Intl.DateTimeFormatOptions;
    return localized(0)([
      locales,
      Object.create(given, { timeZone: { value: given.timeZone ?? timeZone } }),
    ]);
  };
  if (timeZone)
    setZone(window, zones.get(timeZone) ?? zones.set(timeZone, new Zone(timeZone)).get(timeZone)!);
  if (timeZone || locale !== machine.locale) {
    withArguments(window.Intl, "DateTimeFormat", zoned);
    for (const name of DATE_FORMATS) withArguments(window.Date.prototype, name, zoned);
  }
  if (locale === machine.locale) return;
  for (const name of INTL_CLASSES) withArguments(window.Intl, name, localized(0));
  for (const { prototype } of [window.Number, window.BigInt])
    withArguments(prototype, "toLocaleString", localized(0));
  withArguments(window.String.prototype, "localeCompare", localized(1));
}
