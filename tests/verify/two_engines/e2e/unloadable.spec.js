import { test } from "@playwright/test";
import "./needs-playwright.js";

test("does not load", () => {});
