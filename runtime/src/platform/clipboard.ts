/** DataTransfer, and the clipboard that a context's pages share. */

import type { DomWindow } from "../base/patch";
import { clipboards } from "../dom/clipboard";
import { type Environment, refuse, shared, violatesPolicy } from "./environment";
import { classOf, instance, provide } from "./unsupported-apis";
import { defineLazy } from "./properties";
import { service } from "./services";

const WRITABLE = /^(text\/(plain|html)|image\/(png|svg\+xml)|web .*)$/;
const FORMATS: Record<string, string> = { text: "text/plain", url: "text/uri-list" };
const typeOf = (format: string): string => FORMATS[format.toLowerCase()] ?? format.toLowerCase();

/** An array that acts as an instance of the named list interface. */
function listOf<Item>(window: DomWindow, name: string, items: Item[], members: object): Item[] {
  const prototype = Object.create(classOf(window, name).prototype, {
    ...Object.fromEntries(Object.entries(members).map(([key, value]) => [key, { value }])),
    [Symbol.iterator]: { value: Array.prototype.values },
  });
  return Object.defineProperty(Object.assign(Object.create(prototype), items), "length", {
    value: items.length,
  });
}

function dataTransferClass(environment: Environment): object {
  const { window, loop } = environment;
  const itemOf = ([type, data]: [string, string | File]): object =>
    instance(window, "DataTransferItem", {
      type,
      kind: typeof data === "string" ? "string" : "file",
      getAsFile: () => (typeof data === "string" ? null : data),
      getAsString: (take: (text: string) => void) =>
        void (typeof data === "string" && loop.queue(() => take(data))),
      // Only a file from the disk has an entry or a handle.
      webkitGetAsEntry: () => null,
      getAsFileSystemHandle: () => environment.Promise.resolve(null),
    });
  return class {
    dropEffect = "none";
    effectAllowed = "none";
    #entries: [string, string | File][] = [];

    get types(): string[] {
      const types = this.#entries.flatMap(([type, data]) => (typeof data === "string" ? type : []));
      return window.Array.from(this.files.length ? [...types, "Files"] : types);
    }
    get files(): File[] {
      const files = this.#entries.flatMap(([, data]) => (typeof data === "string" ? [] : data));
      return listOf(window, "FileList", files, { item: (index: number) => files[index] ?? null });
    }
    get items(): object {
      const list = (): object[] =>
        listOf(window, "DataTransferItemList", this.#entries.map(itemOf), {
          add: (data: string | File, type = (data as File).type) => {
            this.#entries.push([type, data]);
            return itemOf([type, data]);
          },
          remove: (index: number) => void this.#entries.splice(index, 1),
          clear: () => void (this.#entries = []),
        });
      // The list is live.
      return new Proxy(Object.create(Object.getPrototypeOf(list())), {
        get: (_, name) => Reflect.get(list(), name),
        has: (_, name) => name in list(),
      });
    }
    getData(format: string): string {
      const found = this.#entries.find(
        ([type, data]) => type === typeOf(format) && typeof data === "string",
      );
      return (found?.[1] as string | undefined) ?? "";
    }
    setData(format: string, text: string): void {
      this.clearData(format);
      this.#entries.push([typeOf(format), String(text)]);
    }
    clearData(format?: string): void {
      this.#entries = this.#entries.filter(
        ([type, data]) => typeof data !== "string" || type !== typeOf(format ?? type),
      );
    }
    setDragImage(): void {}
  };
}

function clipboardItemClass(environment: Environment): object {
  return class {
    readonly types: string[];
    #contents: Record<string, string | Blob | Promise<string | Blob>>;
    constructor(contents: Record<string, string | Blob>) {
      [this.#contents, this.types] = [contents, Object.keys(contents)];
    }
    static supports(type: string): boolean {
      return WRITABLE.test(type);
    }
    getType(type: string): Promise<Blob> {
      return environment.Promise.resolve(this.#contents[type]).then(
        (data) =>
          new Blob([data ?? refuse(environment, "NotFoundError", "The type was not found")], {
            type,
          }),
      );
    }
  };
}

export function installClipboard(environment: Environment): void {
  const { window, settings } = environment;
  const contents = shared(environment, "clipboard", () => new Map<string, string | Blob>());
  const demand = (access: "Read" | "Write"): void => {
    if (violatesPolicy(environment, `clipboard-${access.toLowerCase()}`))
      refuse(
        environment,
        "NotAllowedError",
        "The Clipboard API has been blocked because of a permissions policy applied to the current document.",
      );
    const isGranted = (name: string): boolean =>
      !!settings.permissions?.includes(`clipboard-${name}`);
    if (!isGranted("read") && !isGranted(access.toLowerCase()))
      refuse(environment, "NotAllowedError", `${access} permission denied.`);
  };
  const replace = (entries: (readonly [string, string | Blob])[]): void => {
    contents.clear();
    for (const [type, data] of entries) contents.set(type, data);
  };
  const clipboard = (): object =>
    service(environment, "Clipboard", {
      readText: async () => (demand("Read"), contents.get("text/plain") ?? ""),
      writeText: async (text: string) => (demand("Write"), replace([["text/plain", String(text)]])),
      async read() {
        demand("Read");
        return [
          Reflect.construct(classOf(window, "ClipboardItem"), [Object.fromEntries(contents)]),
        ];
      },
      async write([item]: ClipboardItem[]) {
        demand("Write");
        const read = async (type: string): Promise<[string, string | Blob]> => {
          if (!WRITABLE.test(type))
            refuse(environment, "NotAllowedError", `Type ${type} not supported on write.`);
          const blob = await item.getType(type);
          return [type, type.startsWith("text/") ? await blob.text() : blob];
        };
        replace(await Promise.all(item.types.map(read)));
      },
    });
  clipboards.set(window.navigator, contents);
  Reflect.deleteProperty(window.navigator, "clipboard");
  defineLazy(window.Navigator.prototype, "clipboard", clipboard);
  provide(window, {
    DataTransfer: () => dataTransferClass(environment),
    ClipboardItem: () => clipboardItemClass(environment),
  });
}
