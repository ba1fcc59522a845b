await toPass(async () => {
  expect(fs.existsSync("lock")).toBe(false);
}, { timeout: 500, intervals: [50] });
