/** `document.open`, `write` and `close`. */

import { defineAll } from "../base/patch";
import type { Embedder } from "./embedder";
import type { Parser } from "./parser";
import type { Scope } from "./scope";
import type { Scripts } from "./scripts";

interface Target extends Scope, Pick<Embedder, "log"> {
  readonly parser: Parser | undefined;
  readonly scripts: Scripts;
  /** Empties the document, and gives it a parser that waits for input. */
  reopen(): void;
}

export function installDynamicMarkup(target: Target): void {
  const { document } = target.window;
  const open = (): Document => {
    if (!target.parser?.nesting && !target.closed.aborted) target.reopen();
    return document;
  };
  const write = (...html: string[]): void => {
    if (!target.parser?.takesInput) {
      if (target.scripts.isExternalRunning)
        return target.log("warning", [
          "Failed to execute 'write' on 'Document': It isn't possible to write into a document from an asynchronously-loaded external script unless it is explicitly opened.",
        ]);
      open();
    }
    target.parser?.write(html.map(String).join(""));
  };
  defineAll(document, {
    open,
    write,
    writeln: (...html: string[]) => write(...html, "\n"),
    close: () => target.parser?.close(),
  });
}
