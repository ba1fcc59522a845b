await vi.waitFor(async () => {
  expect(fs.existsSync("lock")).toBe(false);
}, { timeout: 500 });
