"""A loopback stand-in for the issue endpoints of GitHub's REST API."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "made-up-token-for-tests"
REPO = "acme/app"
# An Enterprise server's prefix, so that the tests show that it is kept.
NAMED, BY_ID = f"/api/v3/repos/{REPO}/issues", "/api/v3/repositories/7/issues"


class GitHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/api/v3"
        self.issues = []
        self.requests = []
        self.renamed = False
        # For each verb, answers (status, headers, message) given in place of the next ones.
        # Status 0 drops the connection.
        self.refusals = {"GET": [], "POST": [], "PATCH": []}
        # What becomes of the next creates' answers, once the issue is saved: "drop", or a status.
        self.lost_answers = []

    def add(self, title="Other", body=None, **fields):
        number = len(self.issues) + 1
        issue = {"number": number, "title": title, "body": body, "state": "open", **fields}
        self.issues.append({**issue, "html_url": f"{self.origin}/{REPO}/issues/{number}"})
        return self.issues[-1]

    def count(self, verb):
        return self.requests.count(verb)


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        github, url = self.server, urlsplit(self.path)
        fields = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        github.requests.append(self.command)
        if self.headers["Authorization"] not in (f"token {TOKEN}", f"Bearer {TOKEN}"):
            return self.answer(401, {"message": "Bad credentials"})
        if self.headers["X-GitHub-Api-Version"] != "2022-11-28":
            return self.answer(400, {"message": "These tests want the API version on every request"})
        if github.refusals[self.command]:
            status, headers, message = github.refusals[self.command].pop(0)
            return status and self.answer(status, {"message": message}, headers)
        if not url.path.startswith((NAMED, BY_ID)):
            return self.answer(404, {"message": "Not Found"})
        if github.renamed and url.path.startswith(NAMED):
            location = {"Location": github.origin + self.path.replace(NAMED, BY_ID)}
            return self.answer(301 if self.command == "GET" else 307, {"message": "Moved"}, location)
        if self.command == "GET":
            return self.list_issues(dict(parse_qsl(url.query)))
        if len(fields.get("title", "")) > 256 or len(fields["body"]) > 65_536:
            return self.answer(422, {"message": "Validation Failed"})
        if self.command == "PATCH":
            issue = github.issues[int(url.path.rpartition("/")[2]) - 1]
            issue.update(fields)
            return self.answer(200, issue)
        issue = github.add(**fields)
        fate = github.lost_answers.pop(0) if github.lost_answers else 201
        if fate == 201:
            return self.answer(201, issue, {"Location": f"{github.origin}{NAMED}/{issue['number']}"})
        return None if fate == "drop" else self.answer(fate, {"message": "Server Error"})

    do_GET = do_POST = do_PATCH = serve

    def list_issues(self, query):
        issues = [i for i in self.server.issues if query.get("state", "open") in ("all", i["state"])]
        if query.get("direction", "desc") == "desc":
            issues.reverse()
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        pages = {"prev": page - 1} if page > 1 else {}
        pages |= {"next": page + 1} if page * size < len(issues) else {}
        links = [
            f'<{self.server.origin}{BY_ID}?{urlencode({**query, "page": number})}>; rel="{rel}"'
            for rel, number in pages.items()
        ]
        self.answer(200, issues[(page - 1) * size : page * size], {"Link": ", ".join(links)} if links else {})

    def answer(self, status, payload, headers=None):
        body = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **(headers or {}),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
