/** Playwright's `page.clock`. */

import type { Clock } from "../../loader/clock";

type Time = number | string | Date;

function toEpoch(time: Time): number {
  const epoch = new Date(time).getTime();
  if (Number.isNaN(epoch)) throw new Error(`Invalid date: ${String(time)}`);
  return epoch;
}

function toDuration(ticks: number | string): number {
  if (typeof ticks === "number") return ticks;
  if (!/^(\d\d:){0,2}\d\d?$/.test(ticks))
    throw new Error("Clock only understands numbers, 'mm:ss' and 'hh:mm:ss'");
  return ticks.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
}

/** `rest` comes before a change of the date, which a late response would see. */
export function clockApi(clock: Clock, rest: () => Promise<unknown>): object {
  const jump = (duration: number): Promise<void> => {
    if (duration < 0) throw new Error("Cannot fast-forward to the past");
    return clock.jump(duration);
  };
  const setSystemTime = (time: Time): Promise<void> =>
    rest().then(() => clock.setNow(toEpoch(time)));
  return {
    install: ({ time = Date.now() }: { time?: Time } = {}) => setSystemTime(time),
    setSystemTime,
    setFixedTime: (time: Time) => rest().then(() => void (clock.fixed = toEpoch(time))),
    runFor: async (ticks: number | string) => void (await clock.run(toDuration(ticks))),
    fastForward: async (ticks: number | string) => jump(toDuration(ticks)),
    resume: async () => clock.setPaused(false),
    async pauseAt(time: Time) {
      clock.setPaused(true);
      clock.setNow(clock.now());
      await jump(toEpoch(time) - clock.now());
    },
  };
}
