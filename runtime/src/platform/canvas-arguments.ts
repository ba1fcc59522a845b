/** The arguments for which a canvas throws. Nothing is drawn, but a script must stop where it would. */

import type { Method } from "../base/patch";
import { requireFinite } from "../base/webidl";
import { type Environment, refuse } from "./environment";

/** Methods, indexed by their number of required arguments. */
const REQUIRED = [
  "",
  "rotate measureText setLineDash",
  "moveTo lineTo translate scale createPattern",
  "fillText strokeText drawImage putImageData createConicGradient",
  "rect roundRect fillRect strokeRect clearRect quadraticCurveTo createLinearGradient getImageData",
  "arc arcTo",
  "bezierCurveTo transform createRadialGradient",
  "ellipse",
];
const RADII: Record<string, number[] | undefined> = {
  arc: [2],
  arcTo: [4],
  ellipse: [2, 3],
  createRadialGradient: [2, 5],
};
const SOURCE =
  /^(HTML(Image|Canvas|Video)Element|SVGImageElement|OffscreenCanvas|ImageBitmap|VideoFrame)$/;

function checkImage(environment: Environment, image: HTMLImageElement): void {
  const kind = Object(image)[Symbol.toStringTag];
  if (!SOURCE.test(kind))
    throw new environment.window.TypeError("The provided value is not an image.");
  if (kind === "HTMLImageElement" && image.complete && image.currentSrc && !image.naturalWidth)
    refuse(
      environment,
      "InvalidStateError",
      "The HTMLImageElement provided is in the 'broken' state.",
    );
  if (kind.includes("Canvas") && !(image.width && image.height))
    refuse(
      environment,
      "InvalidStateError",
      "The image argument is a canvas element with a width or height of 0.",
    );
}

function check(environment: Environment, name: string, args: unknown[]): void {
  const { window } = environment;
  if (/Gradient$|^getImageData/.test(name))
    requireFinite(window, ...args.slice(0, name.startsWith("get") ? 4 : 6));
  const negative = RADII[name]?.map((index) => Number(args[index])).find((radius) => radius < 0);
  // A path ignores a call with a number that is not finite.
  if (negative && args.slice(0, 5).every((each) => Number.isFinite(Number(each))))
    refuse(environment, "IndexSizeError", `The radius provided (${negative}) is negative.`);
  if (name === "roundRect") {
    const radii = [args[4]].flat();
    if (!radii.length || radii.length > 4 || radii.some((radius) => Number(radius) < 0))
      throw new window.RangeError("One to four radii are needed, none of them negative.");
  }
  if (name === "drawImage" || name === "createPattern")
    checkImage(environment, args[0] as HTMLImageElement);
  if (name === "createPattern" && !/^(repeat(-[xy])?|no-repeat|null|)$/.test(String(args[1])))
    refuse(
      environment,
      "SyntaxError",
      `The provided type ('${String(args[1])}') is no kind of repetition.`,
    );
  if (name === "putImageData" && Object(args[0])[Symbol.toStringTag] !== "ImageData")
    throw new window.TypeError("parameter 1 is not of type 'ImageData'.");
}

export function withChecks(environment: Environment, members: object): object {
  for (const [count, names] of REQUIRED.entries())
    for (const name of names.split(" ").filter((each) => each in members)) {
      const method: Method = Reflect.get(members, name);
      Reflect.set(members, name, function (this: object, ...args: unknown[]) {
        if (args.length < count)
          throw new environment.window.TypeError(
            `Failed to execute '${name}': ${count} arguments required, but only ${args.length} present.`,
          );
        check(environment, name, args);
        return method.apply(this, args);
      });
    }
  return members;
}

export function checkColorStop(environment: Environment, offset: number, color: unknown): void {
  const { window } = environment;
  requireFinite(window, offset);
  if (offset < 0 || offset > 1)
    refuse(
      environment,
      "IndexSizeError",
      `The provided value (${offset}) is outside the range (0.0, 1.0).`,
    );
  const text = String(color);
  const { style } = window.document.createElement("span");
  style.color = text;
  if (!style.color || /var\(|NaN|undefined|^(inherit|initial|unset|revert)/.test(text))
    refuse(
      environment,
      "SyntaxError",
      `The value provided ('${text}') could not be parsed as a color.`,
    );
}
