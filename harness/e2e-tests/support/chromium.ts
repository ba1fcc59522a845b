import which from "which";

const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"];

/** The browser that CHROMIUM_PATH names, or else the first on PATH. */
export function findChromium(): string | undefined {
  const candidates = process.env.CHROMIUM_PATH ? [process.env.CHROMIUM_PATH] : NAMES;
  return candidates.map((name) => which.sync(name, { nothrow: true })).find((found) => found !== null);
}
