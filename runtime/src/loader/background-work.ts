/** Work that Node does for a page in real time. `goto` waits for it. */

let cryptoJobs = 0;

export function hasBackgroundWork(): boolean {
  // fake-indexeddb schedules its steps with `setImmediate`.
  const isWork = (resource: string): boolean =>
    resource === "Immediate" || resource.startsWith("FSReq");
  return cryptoJobs > 0 || process.getActiveResourcesInfo().some(isWork);
}

/** Node does not list its crypto jobs, so they are counted here. */
export function countedCrypto(isSecure: boolean): object {
  const getRandomValues = crypto.getRandomValues.bind(crypto);
  if (!isSecure) return { getRandomValues };
  const subtle = new Proxy(crypto.subtle, {
    get(target, name) {
      const method: unknown = Reflect.get(target, name);
      if (typeof method !== "function") return method;
      return (...args: unknown[]) => {
        cryptoJobs++;
        return Promise.resolve(method.apply(target, args)).finally(() => cryptoJobs--);
      };
    },
  });
  return {
    subtle,
    getRandomValues,
    randomUUID: () => crypto.randomUUID(),
  };
}
