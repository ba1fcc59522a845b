const { expect } = require("@playwright/test");
const { test } = require("../fixtures");

const faults = [];
test.afterAll(() => expect(faults).toEqual([]));

test("gives afterAll a cause", () => void faults.push("seen"));
test("ends before afterAll", () => {});
