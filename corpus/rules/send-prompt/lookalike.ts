import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Mailer {
    async sendPrompt(..._given: unknown[]) {}
  }
  await new Mailer().sendPrompt("tc=absent"); // unchanged
  await po.importApp("minimal");
});
