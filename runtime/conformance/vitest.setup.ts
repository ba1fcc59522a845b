/** What Dyad's tests get: the vitest host, happy-dom and our cascade. */

import * as happyDom from "happy-dom";
import { installStyleSheets } from "../src/dom/style-sheets";
import * as runtime from "../src/vitest/index";
import { glue } from "./glue";

glue(runtime, happyDom, installStyleSheets);
