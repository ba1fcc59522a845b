import { expect, Page, test as base } from "@playwright/test";

function step(method: (text: string) => Promise<void>, { name }: ClassMethodDecoratorContext) {
  return function (this: object, text: string) {
    return base.step(String(name), () => method.call(this, text));
  };
}

class Screen {
  readonly heading = this.page.getByRole("heading");

  constructor(readonly page: Page) {}
}

export class NotesPage extends Screen {
  readonly items = this.page.getByTestId("note");

  @step
  async add(text: string) {
    await this.page.getByLabel("Note").fill(text);
    await this.page.getByRole("button", { name: "Add" }).click();
    await expect(this.items.last()).toContainText(text);
  }
}

export const test = base.extend<{ notes: NotesPage }>({
  notes: async ({ page }, use) => {
    await page.goto("/");
    await use(new NotesPage(page));
  },
});
