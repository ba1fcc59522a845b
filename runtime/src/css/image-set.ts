/** `image-set()`, from which a browser fetches one option. */

const IMAGE_SET = /image-set\(((?:[^()]|\([^()]*\))*)\)/gi;
const OPTION = /(url\([^)]*\))[^,]*?(?:([\d.]+)(?:x|dppx)[^,]*)?(?:,|$)/g;

/** An option may give its address as a bare string. */
export function withUrlOptions(css: string): string {
  return css.replace(IMAGE_SET, (_, options: string) => {
    const wrapped = options.replace(/(^|,)(\s*)("[^"]*"|'[^']*')/g, "$1$2url($3)");
    return `image-set(${wrapped})`;
  });
}

/** Reduces each set to the first option with enough resolution, or else the highest resolution. */
export function withChosenOptions(value: string, pixelRatio: number): string {
  return withUrlOptions(value).replace(IMAGE_SET, (_, text: string) => {
    const options = Array.from(text.matchAll(OPTION), ([, url, ratio = 1]) => ({
      url,
      ratio: Number(ratio),
    })).sort((a, b) => a.ratio - b.ratio);
    return (options.find(({ ratio }) => ratio >= pixelRatio) ?? options.at(-1))?.url ?? "";
  });
}
