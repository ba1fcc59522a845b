/** Web APIs that Node implements better than jsdom does. */

import { defineAll, type DomWindow } from "../base/patch";
import { senderClass } from "../dom/event-handlers";
import { fillFormData } from "../dom/form-submission";
import { isSecure } from "../platform/environment";
import { countedCrypto } from "./background-work";
import type { Scope } from "./scope";

// All from Node, so that `fetch` accepts a Blob or a signal that the page creates.
const FROM_NODE =
  `AbortController AbortSignal Blob File Headers Response URL URLSearchParams TextEncoder TextDecoder
  TextEncoderStream TextDecoderStream ReadableStream WritableStream TransformStream CompressionStream
  DecompressionStream atob btoa ByteLengthQueuingStrategy CountQueuingStrategy CryptoKey
  ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamDefaultController WritableStreamDefaultWriter`.split(
    /\s+/,
  );
const SHARED_TYPES =
  "Object Array Error TypeError Promise Date Map Set ArrayBuffer Uint8Array".split(" ");
const NODE = Object.fromEntries(
  [...FROM_NODE, ...SHARED_TYPES].map((name) => [name, Reflect.get(globalThis, name)]),
);
const { FormData: NodeFormData } = globalThis;

/** Node and jsdom create values outside the page's realm, for which `instanceof Error` would be false. */
function acceptNodeValues(window: DomWindow): void {
  const ordinary = Function.prototype[Symbol.hasInstance];
  for (const name of SHARED_TYPES) {
    const own: unknown = Reflect.get(window, name);
    if (own === NODE[name]) continue;
    Object.defineProperty(own, Symbol.hasInstance, {
      value(this: unknown, value: unknown) {
        return ordinary.call(this, value) || (this === own && value instanceof NODE[name]);
      },
      configurable: true,
    });
  }
}

function fileReader(scope: Scope): unknown {
  return class FileReader extends senderClass(
    scope,
    "loadstart load loadend error abort progress",
  ) {
    static EMPTY = 0;
    static LOADING = 1;
    static DONE = 2;
    DONE = 2;
    readyState = 0;
    result: unknown = null;
    error = null;
    readAsText = (blob: Blob, encoding?: string): void =>
      this.read(blob, (bytes) => new TextDecoder(encoding).decode(bytes));
    readAsArrayBuffer = (blob: Blob): void => this.read(blob, (bytes) => bytes);
    readAsBinaryString = (blob: Blob): void =>
      this.read(blob, (bytes) => Buffer.from(bytes).toString("latin1"));
    readAsDataURL = (blob: Blob): void =>
      this.read(
        blob,
        (bytes) =>
          `data:${blob.type || "application/octet-stream"};base64,${Buffer.from(bytes).toString("base64")}`,
      );
    abort = (): void => void (this.readyState = 2);

    private read(blob: Blob, decode: (bytes: ArrayBuffer) => unknown): void {
      this.readyState = 1;
      void blob.arrayBuffer().then((bytes) => {
        if (this.readyState !== 1) return;
        [this.readyState, this.result] = [2, decode(bytes)];
        for (const type of ["loadstart", "progress", "load", "loadend"])
          this.emit(type, { loaded: blob.size, total: blob.size });
      });
    }
  };
}

/** For a page or a worker. */
export function installWebApis(scope: Scope): void {
  const { window } = scope;
  acceptNodeValues(window);
  defineAll(window, {
    ...Object.fromEntries(FROM_NODE.map((name) => [name, NODE[name]])),
    // A subclass, so that a page's patches do not outlive the page.
    URL: class URL extends NODE.URL {
      static [Symbol.hasInstance](value: unknown): boolean {
        return value instanceof NODE.URL;
      }
    },
    crypto: countedCrypto(isSecure(scope)),
    FormData: class FormData extends NodeFormData {
      constructor(form?: HTMLFormElement, submitter?: HTMLElement) {
        super();
        if (form) fillFormData(this, form, submitter);
      }
    },
    FileReader: fileReader(scope),
  });
}
