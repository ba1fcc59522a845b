/** FontFace and `document.fonts`. A face is fetched when a script loads it; those of style sheets are not listed. */

import { define } from "../base/patch";
import { fetchResource } from "../network/subresources";
import { deferred, type Environment, refuse } from "./environment";
import { provide } from "./unsupported-apis";
import { defineLazy } from "./properties";
import { service } from "./services";

const FONT = /^(wOF[F2]|OTTO|true|ttcf|\0\x01\0\0)/;
/** A size and then a family, or a system font. */
const SHORTHAND =
  /(\d[a-z%]+|\b0|\)|small(er)?|medium|larger?)(\s*\/\s*\S+)?[\s"']+\S|^(caption|icon|menu|\w+-(box|caption|bar))$/i;
const DESCRIPTORS = {
  style: "normal",
  weight: "normal",
  stretch: "normal",
  unicodeRange: "U+0-10FFFF",
  display: "auto",
};

export function isFont(bytes: Buffer): boolean {
  const signature = bytes.toString("latin1", 0, 4);
  // A WOFF file states its length.
  const isWhole =
    !signature.startsWith("wOF") || (bytes.length > 12 && bytes.readUInt32BE(8) === bytes.length);
  return FONT.test(signature) && isWhole;
}

function fontFaceClass(environment: Environment): object {
  const fetchFirst = async (sources: string): Promise<boolean> => {
    for (const [, , address] of sources.matchAll(/url\(\s*(["']?)(.*?)\1\s*\)/g)) {
      const file = await fetchResource(environment, address, "font", { crossOrigin: "" }).catch(
        () => undefined,
      );
      if (file && isFont(file.bytes)) return true;
    }
    return false;
  };
  return class {
    status = "unloaded";
    #source: unknown;
    #outcome = deferred<object>(environment);
    constructor(family: string, source: unknown, descriptors?: object) {
      for (const [name, value] of Object.entries({ ...DESCRIPTORS, ...descriptors, family }))
        define(this, name, value);
      this.#source = source;
      if (typeof source !== "string") void this.load();
    }
    get loaded(): Promise<object> {
      return this.#outcome.promise;
    }
    load(): Promise<object> {
      if (this.status !== "unloaded") return this.loaded;
      this.status = "loading";
      void Promise.resolve(typeof this.#source !== "string" || fetchFirst(this.#source)).then(
        (hasLoaded) => {
          this.status = hasLoaded ? "loaded" : "error";
          if (hasLoaded) this.#outcome.resolve(this);
          else
            this.#outcome.reject(
              new environment.window.DOMException("A network error occurred.", "NetworkError"),
            );
        },
      );
      // Return a derived promise, whose rejection is reported if nothing handles it.
      return this.loaded.then();
    }
  };
}

function fontFaceSet(environment: Environment): object {
  const faces = new Set<FontFace>();
  const named = (font: string): FontFace[] =>
    SHORTHAND.test(font)
      ? [...faces].filter(({ family }) => font.includes(family))
      : refuse(environment, "SyntaxError", `Could not resolve '${font}' as a font.`);
  const set: object = service(environment, "FontFaceSet", {
    status: "loaded",
    get ready() {
      return environment.Promise.resolve(set);
    },
    get size() {
      return faces.size;
    },
    add: (face: FontFace) => (faces.add(face), set),
    check: (font: string) => named(font).every(({ status }) => status === "loaded"),
    load: async (font: string) => Promise.all(named(font).map((face) => face.load())),
    ...Object.fromEntries(
      (
        ["has", "delete", "clear", "forEach", "keys", "values", "entries", Symbol.iterator] as const
      ).map((name) => [name, faces[name].bind(faces)]),
    ),
  });
  return set;
}

export function installFonts(environment: Environment): void {
  provide(environment.window, { FontFace: () => fontFaceClass(environment) });
  defineLazy(environment.window.Document.prototype, "fonts", () => fontFaceSet(environment));
}
