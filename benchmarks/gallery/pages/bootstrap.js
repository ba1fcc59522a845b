import { Collapse } from "bootstrap";
import "bootstrap/dist/css/bootstrap.css";

for (const answer of document.querySelectorAll(".collapse")) {
  // Bug: an answer stays open when another opens.
  Collapse.getOrCreateInstance(answer, { toggle: false, parent: window.BUG ? null : "#faq" });
}
