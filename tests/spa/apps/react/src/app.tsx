import { lazy, Suspense, useEffect, useState } from "react";

import { addNote, notes } from "./store";

const About = lazy(() => import("./about"));

function Notes() {
  const [, setCount] = useState(0);
  const [toast, setToast] = useState("");
  const add = (form: FormData) => {
    addNote(String(form.get("note")));
    setCount(notes.length);
    setToast(`Saved on ${new Date().toISOString().slice(0, 10)}`);
    setTimeout(() => setToast(""), 3000);
  };
  const save = () => {
    const href = URL.createObjectURL(new Blob([notes.join("\n")]));
    Object.assign(document.createElement("a"), { href, download: "notes.txt" }).click();
  };
  return (
    <>
      <h1>{import.meta.env.VITE_GREETING}</h1>
      <form action={add}>
        <input name="note" aria-label="Note" />
        <button>Add</button>
      </form>
      <ul>
        {notes.map((note) => (
          <li key={note} data-qa="note">
            {note} <button className="delete">Delete</button>
          </li>
        ))}
      </ul>
      {toast && <p role="status">{toast}</p>}
      <button onClick={save}>Export</button>
    </>
  );
}

function Sync() {
  const [result, setResult] = useState("idle");
  const [hasAvatar, setHasAvatar] = useState(true);
  const send = () => {
    const init = {
      method: "POST",
      headers: { "X-Client": "notes" },
      body: JSON.stringify({ notes }),
    };
    fetch("/api/sync", init)
      .then(async (response) => setResult(`${response.status} ${(await response.json()).message}`))
      .catch(() => setResult("offline"));
  };
  const check = () => {
    const request = new XMLHttpRequest();
    request.open("GET", "/release.json");
    request.onload = () => setResult(`release ${JSON.parse(request.responseText).release}`);
    request.send();
  };
  return (
    <>
      <button onClick={send}>Sync</button>
      <button onClick={check}>Check release</button>
      <button onClick={() => void Promise.reject(new Error("boom"))}>Crash</button>
      <output>{result}</output>
      {hasAvatar ? (
        <img src="/avatar.png" alt="Me" onError={() => setHasAvatar(false)} />
      ) : (
        <p>No avatar</p>
      )}
    </>
  );
}

export function App() {
  const [path, setPath] = useState(location.pathname);
  useEffect(() => addEventListener("popstate", () => setPath(location.pathname)), []);
  const route = (event: React.MouseEvent<HTMLAnchorElement>) => {
    event.preventDefault();
    history.pushState({ from: path }, "", event.currentTarget.href);
    setPath(location.pathname);
  };
  return (
    <>
      <nav className="md:flex">
        <a href="/about" onClick={route}>
          <span>About</span>
        </a>
        <a href="/sync">Sync page</a>
        <form action="/about">
          <input name="q" aria-label="Search" />
        </form>
      </nav>
      <button className="menu">Menu</button>
      <p className="linked-hidden">Hidden by a link</p>
      <p className="layered">Layered</p>
      <p className="by-variable">Hidden by a variable</p>
      <Suspense>{path === "/about" ? <About /> : path === "/sync" ? <Sync /> : <Notes />}</Suspense>
    </>
  );
}
