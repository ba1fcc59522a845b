"""A small server-rendered app: a login, and notes in SQLite."""

import html
import json
import os
import secrets
import sqlite3
from contextlib import closing
from http.cookies import SimpleCookie
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

SCHEMA = """
drop table if exists notes; drop table if exists sessions;
create table notes (id integer primary key, text); create table sessions (token);
"""
LOGIN = """<h1>Sign in</h1>{problem}
<form method="post"><label>Password <input name="password" type="password" required></label>
<button>Sign in</button></form>"""
NOTES = """<meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/static/app.css">
<script type="importmap">{{"imports": {{"api": "/static/api.js"}}}}</script>
<script type="module" src="/static/notes.js"></script>
<h1>Notes</h1><p class="narrow">Small screen</p><ul>{items}</ul>
<form method="post"><label>Note <input name="text" required></label><button>Add</button></form>
<a href="/notes.json">Export</a>"""


def query(statement, *values):
    with closing(sqlite3.connect("notes.db")) as database, database:
        return database.execute(statement, values).fetchall()


class Handler(SimpleHTTPRequestHandler):
    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"content_type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def is_signed_in(self):
        token = SimpleCookie(self.headers.get("cookie", "")).get("session")
        return token and query("select 1 from sessions where token = ?", token.value)

    def do_GET(self):
        notes = query("select id, text from notes")
        if self.path.startswith("/static/"):
            super().do_GET()
        elif self.path == "/login":
            self.answer(200, LOGIN.format(problem=""))
        elif not self.is_signed_in():
            self.answer(302, location="/login")
        elif self.path == "/notes.json":
            texts = json.dumps([text for _, text in notes])
            self.answer(200, texts, content_type="application/json", content_disposition="attachment")
        else:
            item = '<li>{} <button data-id="{}">Delete</button></li>'
            items = "".join(item.format(html.escape(text), key) for key, text in notes)
            self.answer(200, NOTES.format(items=items))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        if self.path == "/login" and form["password"] == os.environ["PASSWORD"]:
            query("insert into sessions values (?)", token := secrets.token_hex())
            self.answer(303, location="/", set_cookie=f"session={token}; HttpOnly; SameSite=Lax")
        elif self.path == "/login" or not self.is_signed_in():
            self.answer(401, LOGIN.format(problem='<p role="alert">Wrong password</p>'))
        elif self.path == "/delete":
            query("delete from notes where id = ?", form["id"])
            self.answer(204)
        else:
            query("insert into notes (text) values (?)", form["text"])
            self.answer(303, location="/")


if __name__ == "__main__":
    with closing(sqlite3.connect("notes.db")) as connection:
        connection.executescript(SCHEMA)
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
