"""Keep one comment on a pull request up to date."""

import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

PAGE_SIZE = 100


def main() -> None:
    pull_request = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())["pull_request"]
    marker = f"<!-- calibreport:{quote(os.environ['INPUT_NAME'], safe='')} -->\n"
    body = marker + Path(os.environ["COMMENT_FILE"]).read_text(encoding="utf-8")
    issues = f"repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    thread = f"{issues}/{pull_request['number']}/comments"
    try:
        login = own_login()
        for comment in comments(thread):
            author = comment["user"] or {}
            is_ours = author.get("login") == login if login else author.get("type") == "Bot"
            if is_ours and comment["body"].startswith(marker):
                call("PATCH", f"{issues}/comments/{comment['id']}", {"body": body})
                break
        else:
            call("POST", thread, {"body": body})
    except OSError as error:
        print(explain(error, pull_request), "The comparison is in the job summary.")


def own_login() -> str | None:
    """None for a workflow's own token, which belongs to no user."""
    try:
        return str(call("GET", "user")["login"])
    except HTTPError:
        return None


def comments(thread: str) -> Iterator[dict[str, Any]]:
    for page in count(1):
        found = call("GET", f"{thread}?per_page={PAGE_SIZE}&page={page}")
        yield from found
        if len(found) < PAGE_SIZE:
            return


def call(method: str, path: str, content: object = None) -> Any:
    request = Request(
        f"{os.environ['GITHUB_API_URL']}/{path}",
        data=None if content is None else json.dumps(content).encode(),
        headers={"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method,
    )
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def explain(error: OSError, pull_request: dict[str, Any]) -> str:
    if not (isinstance(error, HTTPError) and error.code == 403):
        return f"::warning::GitHub did not take the comment ({error})."
    source = (pull_request["head"]["repo"] or {}).get("full_name")
    if source != os.environ["GITHUB_REPOSITORY"]:
        return "::notice::A pull request from a fork cannot be commented on."
    return "::warning::To comment, the job needs the permission `pull-requests: write`."


if __name__ == "__main__":
    main()
