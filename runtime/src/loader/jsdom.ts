/** The pinned jsdom of web apps. */

import type { JsdomInternals } from "../dom/jsdom";

export { JSDOM, VirtualConsole } from "jsdom";
export const internals: JsdomInternals = require("jsdom/lib/jsdom/living/generated/utils.js");
