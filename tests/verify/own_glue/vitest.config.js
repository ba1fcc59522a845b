export default { test: { include: ["migrated/*.test.js"], environment: "happy-dom" } };
