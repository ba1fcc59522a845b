import Quill from "quill";
import "quill/dist/quill.snow.css";

const quill = new Quill("#editor", { theme: "snow", modules: { toolbar: ["bold", "italic"] } });
const post = document.querySelector("#post");
quill.on("text-change", () => {
  // Bug: an empty editor still holds a line break.
  post.disabled = !(window.BUG ? quill.getText() : quill.getText().trim());
});
post.addEventListener("click", () => {
  document.querySelector("article").innerHTML = quill.getSemanticHTML();
  quill.setText("");
});
