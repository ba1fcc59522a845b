/** A document's HTML parser, which pauses for scripts and accepts `document.write`. */

import { recordFailure } from "../base/current-run";
import { inNextTask } from "../base/timing";
import type { Impl } from "./jsdom";
import { nodeOf } from "./jsdom-window";
import type { Position } from "./script-cache";
import type { Scripts, Task } from "./scripts";
import { treeBuilder } from "./tree-builder";

const SCRIPT_END = /<\/script[^>]*>/i;

export class Parser {
  /** Resolves when all the input has been parsed. */
  readonly finished: Promise<void>;
  /** The standard's "script nesting level". */
  nesting = 0;
  private readonly builder: ReturnType<typeof treeBuilder>;
  private readonly scripts: Scripts;
  private readonly stop: AbortSignal;
  /** The input still to be parsed. While a script runs, only what that script has written. */
  private input = "";
  private state: "open" | "closed" | "finished" = "open";
  private isBlocked = false;
  private hasLookedAhead = false;
  private position: Position = {};
  private ended: Impl[] = [];
  private finish!: () => void;

  constructor(document: Document, scripts: Scripts, stop: AbortSignal) {
    this.scripts = scripts;
    this.stop = stop;
    this.finished = new Promise((resolve) => (this.finish = resolve));
    this.builder = treeBuilder(document);
    const { treeAdapter, tokenizer } = this.builder;
    treeAdapter.onOpen = ({ _localName }) => {
      const { line, col } = tokenizer.preprocessor;
      if (_localName === "script") this.position = { lineOffset: line - 1, columnOffset: col };
    };
    treeAdapter.onClose = (element) => {
      if (element._localName === "script") this.ended.push(element);
    };
  }

  /** The standard's "insertion point is defined". */
  get takesInput(): boolean {
    return this.state === "open" || this.nesting > 0;
  }

  /** Parses a whole response. Call it from a task, so that microtasks can run between its scripts. */
  parse(html: string): void {
    this.input = html;
    this.state = "closed";
    this.pump(true);
  }

  write(html: string): void {
    this.input += html;
    this.pump(false);
  }

  close(): void {
    if (this.state !== "open") return;
    this.state = "closed";
    if (!this.nesting) this.pump(false);
  }

  /** Feeds the tokenizer only up to the next script, so that the script's `document.write` lands right after it. */
  private pump(isTask: boolean): void {
    const { tokenizer, treeAdapter } = this.builder;
    while (!this.isBlocked && !this.stop.aborted) {
      const script = this.ended.shift();
      if (script) this.reach(nodeOf(script), isTask);
      else if (this.input) {
        const end = SCRIPT_END.exec(this.input);
        const chunk = end ? this.input.slice(0, end.index + end[0].length) : this.input;
        this.input = this.input.slice(chunk.length);
        tokenizer.write(chunk, false);
      } else {
        const isLast = this.state === "closed" && !this.nesting;
        if (isLast) tokenizer.write("", true);
        else tokenizer._emitCurrentCharacterToken(null);
        treeAdapter.flush();
        if (!isLast) return;
        this.state = "finished";
        return this.finish();
      }
    }
  }

  private reach(script: Element, isTask: boolean): void {
    const task = this.scripts.parsed(script, this.position, isTask);
    if (typeof task === "function") this.run(task, isTask);
    else if (task) {
      this.isBlocked = true;
      task.then((run) => inNextTask(() => this.resume(run))).catch(recordFailure);
      if (this.hasLookedAhead || this.nesting) return;
      this.hasLookedAhead = true;
      this.scripts.lookAhead(this.input);
    }
  }

  private resume(task: Task): void {
    if (this.stop.aborted) return;
    this.isBlocked = false;
    this.run(task, true);
    this.pump(true);
  }

  private run(task: Task, isTask: boolean): void {
    const rest = this.input;
    this.input = "";
    this.nesting++;
    try {
      task(isTask);
    } finally {
      this.nesting--;
      this.input += rest;
    }
  }
}
