if (process.env.VITEST) throw new Error("not under vitest");
