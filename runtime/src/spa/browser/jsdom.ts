/** The pinned jsdom of web apps. */

import type { JsdomInternals } from "../../page/internals";

export { JSDOM, VirtualConsole } from "jsdom";
export const internals: JsdomInternals = require("jsdom/lib/jsdom/living/generated/utils.js");
