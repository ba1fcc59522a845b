import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

const editor = new Editor({
  element: document.querySelector("#editor"),
  extensions: [StarterKit],
  editorProps: { attributes: { role: "textbox", "aria-label": "Comment" } },
  onUpdate() {
    // Bug: counts the markup too.
    const text = window.BUG ? editor.getHTML() : editor.getText();
    document.querySelector("[role=status]").textContent = `${text.length} characters`;
  },
});
document
  .querySelector("button")
  .addEventListener("click", () => editor.chain().focus().toggleBold().run());
