expect(fs.readdirSync(".")).not.toContain("core");
await expect.poll(() => fs.existsSync("lock"), { timeout: 5000 }).not.toBe(true);
