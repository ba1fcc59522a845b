/** Structured clones, and message channels whose pending work the runtime can see. */

import { types } from "node:util";

import { define, defineAll, type DomWindow } from "../base/patch";
import type { Environment } from "./environment";
import { provide } from "./unsupported-apis";

export type Transfer = Transferable[] | StructuredSerializeOptions;

interface End {
  other?: End;
  /** The messages that arrived before the port was started. */
  held?: object[];
  receive(message: object): void;
}

const ends = new WeakMap<object, End>();
/** Marks a port while it is copied, so that the copy can be exchanged for the port itself. */
const PORT = "\0port";
const UNCLONEABLE =
  /^(URL(SearchParams)?|FormData|Headers|Request|Response|Abort(Controller|Signal)|Text(En|De)coder|Location)$/;

/** Every object reachable from a value, each yielded before its own members are read. */
function* objectsIn(value: unknown): Generator<object> {
  const reached = new Set<unknown>([value]);
  for (const each of reached) {
    if (typeof each !== "object" || !each) continue;
    yield each;
    if (ArrayBuffer.isView(each)) continue;
    if (types.isMap(each) || types.isSet(each))
      each.forEach((item, key) => reached.add(item).add(key));
    for (const field of Object.values(Object.getOwnPropertyDescriptors(each)))
      if (field.enumerable && typeof field.value === "object") reached.add(field.value);
  }
}

/** Moves a clone from Node's realm into the page's, so that plain objects have the page's prototypes. */
export function adopt<Value>(window: DomWindow, copy: Value): Value {
  for (const each of objectsIn(copy)) {
    const { name } = Object.getPrototypeOf(each)?.constructor ?? {};
    if (
      /^(Object|Map|Set|Date|RegExp|\w*Array(Buffer)?)$/.test(name) &&
      Reflect.get(globalThis, name) === each.constructor
    )
      Object.setPrototypeOf(each, Reflect.get(window, name).prototype);
  }
  return copy;
}

/** Node would copy a DOM node, an event or, in version 20, a URL as an empty object. */
export function refuseUncloneable(value: unknown, transfer: object[] = []): void {
  for (const each of objectsIn(value)) {
    const inherits = (name: string): boolean => name in each && !Object.hasOwn(each, name);
    const isBound =
      inherits("cloneNode") ||
      inherits("stopImmediatePropagation") ||
      UNCLONEABLE.test(Reflect.get(each, Symbol.toStringTag));
    if (isBound || (ends.has(each) && !transfer.includes(each)))
      throw new DOMException(
        `${each.constructor.name} object could not be cloned.`,
        "DataCloneError",
      );
  }
}

export function clone<Value>(
  value: Value,
  { transfer = [] }: StructuredSerializeOptions = {},
): Value {
  const ports = transfer.filter((each) => ends.has(each));
  refuseUncloneable(value, ports);
  if (!ports.length) return structuredClone(value, { transfer });
  ports.forEach((port, index) => Reflect.set(port, PORT, index));
  try {
    const box = structuredClone([value], { transfer: transfer.filter((each) => !ends.has(each)) });
    for (const holder of objectsIn(box))
      for (const [key, item] of ArrayBuffer.isView(holder) ? [] : Object.entries(holder))
        if (item?.[PORT] !== undefined) Reflect.set(holder, key, ports[item[PORT]]);
    return box[0];
  } finally {
    for (const port of ports) Reflect.deleteProperty(port, PORT);
  }
}

/** The fields of a `message` event. */
export function message(data: unknown, how: Transfer = []): { data: unknown; ports: unknown[] } {
  const transfer = (Array.isArray(how) ? how : how?.transfer) ?? [];
  return { data: clone(data, { transfer }), ports: transfer.filter((each) => ends.has(each)) };
}

export function messageEvent(window: DomWindow, fields: object): Event {
  const event = new window.MessageEvent("message");
  defineAll(event, { ...fields, data: adopt(window, Reflect.get(fields, "data")) });
  return event;
}

export function installMessaging({ window, loop }: Environment): void {
  const { addEventListener, dispatchEvent } = window.EventTarget.prototype;
  class MessagePort extends window.EventTarget {
    #handler: EventListener | null = null;
    #callHandler = (event: Event): unknown => this.#handler?.call(this, event);
    #end: End = {
      held: [],
      receive: (sent) =>
        this.#end.held?.push(sent) ??
        loop.queue(() => dispatchEvent.call(this, messageEvent(window, sent))),
    };
    constructor() {
      super();
      ends.set(this, this.#end);
    }
    /** A transferred port keeps the class of the realm that created it. */
    static override [Symbol.hasInstance](value: object): boolean {
      return ends.has(value);
    }
    get onmessage(): EventListener | null {
      return this.#handler;
    }
    set onmessage(handler: EventListener | null) {
      this.#handler = handler;
      addEventListener.call(this, "message", this.#callHandler);
      this.start();
    }
    postMessage(data: unknown, transfer?: Transfer): void {
      const sent = message(data, transfer);
      this.#end.other?.receive(sent);
    }
    start(): void {
      const { held = [] } = this.#end;
      this.#end.held = undefined;
      for (const sent of held) this.#end.receive(sent);
    }
    close(): void {
      if (this.#end.other) this.#end.other = this.#end.other.other = undefined;
    }
  }
  class MessageChannel {
    port1 = new MessagePort();
    port2 = new MessagePort();
    constructor() {
      const [first, second] = [ends.get(this.port1)!, ends.get(this.port2)!];
      [first.other, second.other] = [second, first];
    }
  }
  provide(window, { MessagePort: () => MessagePort, MessageChannel: () => MessageChannel });
  define(window, "structuredClone", (value: unknown, options?: StructuredSerializeOptions) =>
    adopt(window, clone(value, options)),
  );
}
