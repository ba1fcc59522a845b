import { performance } from "node:perf_hooks";

/**
 * Milliseconds as they would pass on an idle machine. The test, both of the app's processes and
 * the fake server share one thread here, so time spent queueing for a core would use up timeouts
 * that were chosen for four processes.
 */
export function unloadedTime(): number {
  const { user, system } = process.cpuUsage();
  return performance.eventLoopUtilization().idle + (user + system) / 1000;
}
