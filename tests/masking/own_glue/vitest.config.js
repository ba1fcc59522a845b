export default { test: { include: ["migrated/*.test.ts"], environment: "happy-dom" } };
