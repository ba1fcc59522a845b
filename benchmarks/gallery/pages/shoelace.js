import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";

const dialog = document.querySelector("sl-dialog");
document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#booking").textContent = [...new FormData(event.target).values()].join(
    "/",
  );
});
document.querySelector("#about").addEventListener("click", () => dialog.show());
dialog.addEventListener("sl-request-close", (event) => {
  // Bug: refuses the close button, not only the overlay.
  if (window.BUG || event.detail.source === "overlay") event.preventDefault();
});
