import DOMPurify from "dompurify";

// Bug: lets a handler through.
const options = { ADD_ATTR: window.BUG ? ["target", "onclick"] : ["target"] };

document.querySelector("button").addEventListener("click", () => {
  document.querySelector("article").innerHTML = DOMPurify.sanitize(
    document.querySelector("textarea").value,
    options,
  );
});
