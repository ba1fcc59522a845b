/** Uses the page as a person would, and reports only what they would see. Works with any model. */

import { fireEvent, screen, waitFor, within } from "@testing-library/dom";

import type { HybridChatHarness } from "./hybrid_chat_harness";

export interface UserSession {
  /** Sends a prompt, answers every question that the app asks, and waits for the turn to end. */
  prompt(text: string, options?: { approve?: boolean; timeout?: number }): Promise<void>;
  /** The questions that the app asked, in order. */
  questions: string[];
  /** The chat's visible lines, then any error. */
  transcript(): string[];
}

export async function startUserSession(harness: HybridChatHarness): Promise<UserSession> {
  await harness.mount({ chatId: harness.chatId });
  const questions: string[] = [];
  const openQuestion = (): HTMLElement | null => screen.queryByRole("region", { name: /Consent|Proposal/ });

  return {
    questions,
    async prompt(text, { approve = true, timeout = 20_000 } = {}) {
      fireEvent.change(screen.getByRole("textbox", { name: "Prompt" }), { target: { value: text } });
      await harness.settle();
      fireEvent.click(screen.getByRole("button", { name: "Send message" }));
      for (;;) {
        await harness.settle();
        await waitFor(() => openQuestion() ?? screen.getByRole("button", { name: "Retry" }), { timeout });
        const question = openQuestion();
        if (!question) return;
        questions.push([...question.querySelectorAll("p, li")].map((line) => line.textContent).join("; "));
        fireEvent.click(
          within(question).getByRole("button", { name: approve ? /Allow|Approve/ : /Decline|Reject/ }),
        );
        await harness.settle();
        // A proposal that could not be applied stays open.
        if (screen.queryByRole("alert")) return;
      }
    },
    transcript() {
      const lines = [...document.querySelectorAll(".message > p, .message > div:not(.card), .card > button")];
      const said = lines.map(
        (line) => `${line.closest(".user") ? "user" : "assistant"}: ${line.textContent}`,
      );
      return [
        ...said,
        ...screen.queryAllByRole("alert").map((alert) => `error: ${alert.firstChild?.textContent}`),
      ];
    },
  };
}
