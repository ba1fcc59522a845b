/** The layout viewport of a phone, which `<meta name="viewport">` sets. */

export interface Size {
  width: number;
  height: number;
}

/** A page that does not say otherwise is laid out as on a desktop, and shrunk. */
const DESKTOP_WIDTH = 980;

export function layoutViewport(screen: Size, meta = ""): Size {
  const setting = (name: string): string =>
    new RegExp(`(?:^|[\\s,;])${name}\\s*=\\s*([\\w.-]+)`, "i").exec(meta)?.[1] ?? "";
  const asked = /^device-width$/i.test(setting("width"))
    ? screen.width
    : Number.parseFloat(setting("width"));
  const scaled = screen.width / Number.parseFloat(setting("initial-scale"));
  const width =
    Math.round(Math.max(asked || 0, Number.isFinite(scaled) ? scaled : 0)) || DESKTOP_WIDTH;
  return { width, height: Math.round((screen.height * width) / screen.width) };
}

/** Finds the viewport tag's `content` before the page is parsed, since the first scripts depend on it. */
export function viewportTagIn(html: string): string | undefined {
  const tag =
    html
      .replace(/<!--.*?-->/gs, "")
      .match(/<meta\s[^>]*\bname=["']?viewport\b[^>]*/gi)
      ?.at(-1) ?? "";
  return /\bcontent=(?:"([^"]*)|'([^']*)|([^\s>]*))/i.exec(tag)?.slice(1).join("");
}
