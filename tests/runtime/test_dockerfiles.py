"""Which Dockerfiles would install without the runtime's tarball."""

import pytest

from migrator.project.dockerfile_check import remedies

LINE = "COPY run-*.tgz ./"
BARE = "FROM node\nCOPY package.json ./\nRUN npm ci\n"


def found(top, files, project="."):
    for name, text in {f"{project}/package.json": "{}", ".git/HEAD": "", **files}.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(text.encode())
    each = remedies((top / project).resolve(), "run-*.tgz")
    return [(remedy.file.relative_to(top).as_posix(), remedy.line, remedy.addition) for remedy in each]


@pytest.mark.parametrize(
    ("text", "line", "addition"),
    [
        (BARE, 3, LINE),
        ("\ufeff" + BARE.lower().replace("\n", "\r\n"), 3, LINE),
        ('COPY --chown=a ["package.json", "yarn.lock*", "/app/"]\nRUN ["yarn"]', 2, "COPY run-*.tgz /app/"),
        (
            "ADD package.json /a/package.json\nRUN cd a \\\n # why\n && CI=1 yarn --silent",
            2,
            "COPY run-*.tgz /a/",
        ),
        ("COPY *.json .\nRUN <<EOF\nset -e\nbun install\nEOF\nCOPY . .", 2, LINE),
        ("FROM a AS base\nCOPY package.json .\nFROM base\nRUN corepack pnpm i", 4, LINE),
        ("FROM a\nCOPY . .\nFROM a\nCOPY package.json .\nRUN npm ci --omit=dev", 5, LINE),
        ("RUN --mount=type=bind,source=package.json,target=package.json \\\n  npm ci", 1, LINE),
        ("COPY pnpm-lock.yaml ./\nRUN pnpm fetch", 2, LINE),
    ],
)
def test_an_install_from_the_manifest_alone(tmp_path, text, line, addition):
    assert found(tmp_path, {"Dockerfile": text}) == [("Dockerfile", line, addition)]


@pytest.mark.parametrize(
    "text",
    [
        "COPY . .\nRUN npm ci",
        "COPY package.json *.tgz ./\nRUN npm ci",
        "COPY package.json .\nRUN apk add yarn && npm i -g pnpm && yarn -v && npm run install\n# RUN npm ci",
        "COPY package.json .\nFROM node\nCOPY api/package.json .\nRUN npm ci",
        "RUN echo 'it\nCOPY",
    ],
)
def test_other_dockerfiles_are_no_obstacle(tmp_path, text):
    assert found(tmp_path, {"Dockerfile": text}) == []


def test_the_context_is_the_nearest_folder_with_the_copied_files(tmp_path):
    files = {
        "ops/web.Dockerfile": BARE.replace("package", "web/package"),
        "web/docker/Dockerfile.dev": BARE,
        "web/api/Dockerfile": BARE,
        "web/api/package.json": "{}",
    }
    assert found(tmp_path, files, "web") == [
        ("ops/web.Dockerfile", 3, "COPY web/run-*.tgz ./"),
        ("web/docker/Dockerfile.dev", 3, LINE),
    ]


@pytest.mark.parametrize(
    ("rules", "is_ignored"), [("*.tgz", True), ("*\n!*.json", True), ("*\n!run-*", False)]
)
def test_dockerignore(tmp_path, rules, is_ignored):
    files = {"Dockerfile": "COPY . .\nRUN npm ci", ".dockerignore": rules}
    assert found(tmp_path, files) == [(".dockerignore", 0, "!run-*.tgz")] * is_ignored
