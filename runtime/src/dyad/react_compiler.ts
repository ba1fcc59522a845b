/**
 * The packaged renderer goes through the React Compiler, and behaves differently without it: effects run again on props
 * that the compiler would have memoized. The compiler is slow, so each file's result is cached by content.
 */

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type { Plugin } from "esbuild";
import { CACHE, digest, publish } from "./cache";
import { inCheckout } from "./checkout";

export const REACT_COMPILER = "babel-plugin-react-compiler";
const CALLS_HOOK = /\buse[A-Z]/;

interface Babel {
  transformSync(source: string, options: object): { code: string };
}

export function reactCompilerPlugin(): Plugin {
  const requireFromApp = createRequire(inCheckout("package.json"));
  const { version } = requireFromApp(`${REACT_COMPILER}/package.json`);

  function compile(file: string, source: string, isJsx: boolean): string {
    const babel: Babel = requireFromApp("@babel/core");
    return babel.transformSync(source, {
      filename: file,
      babelrc: false,
      configFile: false,
      parserOpts: { plugins: isJsx ? ["typescript", "jsx"] : ["typescript"] },
      plugins: [requireFromApp(REACT_COMPILER)],
    }).code;
  }

  return {
    name: "react-compiler",
    setup(build) {
      build.onLoad({ filter: /\.tsx?$/, namespace: "file" }, ({ path: file }) => {
        if (!file.startsWith(inCheckout("src"))) return undefined;
        const source = fs.readFileSync(file, "utf8");
        const isJsx = file.endsWith("x");
        if (!isJsx && !CALLS_HOOK.test(source)) return undefined;
        const kept = path.join(CACHE, "compiled", digest(`${version}\n${source}`));
        if (!fs.existsSync(kept)) publish(kept, compile(file, source, isJsx));
        return { contents: fs.readFileSync(kept), loader: isJsx ? "tsx" : "ts" };
      });
    },
  };
}
