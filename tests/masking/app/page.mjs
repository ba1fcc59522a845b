export const PAGE = `<!doctype html><h1>Sign in</h1><label>Your code <input type=password id=code></label>
<a id=show>Show</a><button id=go>Go</button><p role=status id=shown></p>
<script>show.onclick = () => (code.type = "text");
go.onclick = async () => {
  const headers = { authorization: "Bearer " + localStorage.getItem("pass-card") };
  await fetch("/login", { method: "POST", headers, body: new URLSearchParams({ c: code.value }) });
  shown.textContent = [code.value, localStorage.getItem("pass-card"), document.cookie].join(" ");
};</script>`;
