expect(fs.readdirSync(".")).not.toContain("core");
await poll(() => fs.existsSync("lock"), { timeout: 5000, intervals: [50] }).not.toBe(true);
