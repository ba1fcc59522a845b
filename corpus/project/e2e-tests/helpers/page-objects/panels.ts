import { Panel } from "./chat";

export class ContextPicker extends Panel {
  async addManualContextFile(path: string) {
    await this.page.getByLabel("Include").fill(path);
  }

  async addAutoIncludeContextFile(path: string) {
    await this.page.getByLabel("Always").fill(path);
  }

  async addExcludeContextFile(path: string) {
    await this.page.getByLabel("Exclude").fill(path);
  }

  async removeManualContextFile() {
    await this.press("Remove");
  }

  async close() {
    await this.press("Close");
  }
}

export class PreviewPanel extends Panel {
  async selectPreviewMode(mode: string) {
    await this.press(mode);
  }
}

export class SecurityReview extends Panel {
  async clickRunSecurityReview() {
    await this.press("Review");
  }
}

export class PromptLibrary extends Panel {
  async createPrompt({ title, content }: { title: string; content: string; slug?: string }) {
    await this.page.getByLabel(title).fill(content);
  }
}
