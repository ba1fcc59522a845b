const { expect } = require("@playwright/test");
const { test: base } = require("../fixtures");

const test = base.extend({
  faults: [
    async ({}, use) => {
      const faults = [];
      await use(faults);
      if (faults.length) throw new Error("the worker saw a fault");
    },
    { scope: "worker" },
  ],
});

test("gives the worker's fixture a cause", ({ faults }) => void faults.push("seen"));
test("ends that worker", ({ engine }) => expect(engine).toBe("browser"));
