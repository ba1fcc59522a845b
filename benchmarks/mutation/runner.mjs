// A vitest runner that loads a file once, and then runs whichever of its tests worker.py asks for,
// again and again, with the mutants that it names switched on.
import net from "node:net";
import { createInterface } from "node:readline";
import { VitestTestRunner } from "vitest/runners";

const ROUNDS = Number(process.env.MUTANTS_ROUNDS);

let switchedOn = new Set();
let reached = new Set();
globalThis.__mutant = (number) => {
  reached.add(number);
  return switchedOn.has(number);
};

const socket = net.connect(process.env.MUTANTS_SOCKET);
// With no benchmark to report to, a mutant that loops must not live on.
socket.on("error", () => process.kill(process.pid, "SIGKILL"));
const requests = createInterface({ input: socket })[Symbol.asyncIterator]();
const send = (message) => socket.write(`${JSON.stringify(message)}\n`);

const below = (task) => [task, ...(task.tasks ?? []).flatMap(below)];
const lineage = (task) => [...(task.suite && task.suite !== task.file ? lineage(task.suite) : []), task];
const errorOf = (tasks) => tasks.flatMap((task) => task.result?.errors ?? [])[0]?.message;

export default class extends VitestTestRunner {
  #outermost = [];
  #tests = new Map();
  #request;
  #running;

  async onBeforeRunSuite(suite) {
    if (suite === suite.file) this.#open(suite);
    else await this.#arriveAt(suite);
    return super.onBeforeRunSuite(suite);
  }

  async onBeforeRunTask(test) {
    await this.#arriveAt(test);
    return super.onBeforeRunTask(test);
  }

  onAfterRunFiles() {
    this.#report();
    super.onAfterRunFiles();
    socket.end();
  }

  /** vitest takes a file's list of tasks once. So the list goes round and round, and most turns are skipped. */
  #open(file) {
    const runnable = below(file).filter((task) => task.type === "test" && task.mode !== "skip");
    this.#tests = new Map(runnable.map((test) => [JSON.stringify(lineage(test).map(({ name }) => name)), test]));
    this.#outermost = file.tasks;
    file.tasks = Array(ROUNDS).fill(file.tasks).flat();
    send({ error: errorOf([file]), reached: [...reached] });
  }

  async #arriveAt(task) {
    if (!this.#outermost.includes(task)) return;
    this.#report();
    this.#request ??= await this.#nextRequest();
    const chain = this.#request.test ? lineage(this.#request.test) : [];
    for (const each of below(task)) {
      each.mode = chain.includes(each) ? "run" : "skip";
      each.result = undefined;
    }
    if (chain[0] !== task) return;
    switchedOn = new Set(this.#request.mutants);
    reached = new Set();
    this.#running = chain;
    this.#request = undefined;
  }

  /** One without a test ends the file. */
  async #nextRequest() {
    for (;;) {
      const { path, mutants } = JSON.parse((await requests.next()).value ?? "{}");
      const test = this.#tests.get(JSON.stringify(path));
      if (test || !path) return { test, mutants };
      send({ error: "The file skips this test, or lacks it." });
    }
  }

  #report() {
    if (!this.#running) return;
    const passed = this.#running.every((task) => task.result?.state === "pass");
    send({ error: passed ? "" : errorOf(this.#running) || "It did not pass.", reached: [...reached] });
    switchedOn = new Set();
    this.#running = undefined;
  }
}
