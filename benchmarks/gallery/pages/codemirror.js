import { json } from "@codemirror/lang-json";
import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({
  doc: '{"port":80}',
  parent: document.querySelector("#editor"),
  extensions: [basicSetup, json(), EditorView.contentAttributes.of({ "aria-label": "Settings" })],
});
const problem = document.querySelector("[role=alert]");

document.querySelector("button").addEventListener("click", () => {
  try {
    const insert = JSON.stringify(JSON.parse(view.state.doc.toString()), null, 2);
    // Bug: inserts the new text before the old.
    view.dispatch({ changes: { from: 0, to: window.BUG ? 0 : view.state.doc.length, insert } });
    problem.hidden = true;
  } catch {
    problem.hidden = false;
  }
});
