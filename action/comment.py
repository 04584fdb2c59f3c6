"""Keep one comment on a pull request up to date."""

import json
import os
import time
from collections.abc import Iterator
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

PAGE_SIZE = 100
LONGEST_WAIT = 60


class RefusalError(Exception):
    """GitHub's answer to a request that it would not carry out."""

    def __init__(self, error: HTTPError) -> None:
        body = error.read().decode(errors="replace").lower()
        super().__init__(f"HTTP {error.code}")
        wait = error.headers.get("Retry-After", "")
        self.wait = int(wait) if wait.isdigit() else None
        # A rate limit comes as 403 too, and shows only in the headers or the message.
        is_spent = error.headers.get("X-RateLimit-Remaining") == "0"
        self.is_rate_limit = error.code == 429 or (
            error.code == 403 and (is_spent or self.wait is not None or "rate limit" in body)
        )
        self.lacks_permission = error.code == 403 and "not accessible" in body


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
    except (RefusalError, OSError, HTTPException, ValueError) as error:
        print(explain(error, pull_request), "The comparison is in the job summary.")


def own_login() -> str | None:
    """None for a workflow's own token, which belongs to no user."""
    try:
        return str(call("GET", "user")["login"])
    except RefusalError as refusal:
        if refusal.is_rate_limit:
            raise
        return None


def comments(thread: str) -> Iterator[dict[str, Any]]:
    for page in count(1):
        found = call("GET", f"{thread}?per_page={PAGE_SIZE}&page={page}")
        yield from found
        if len(found) < PAGE_SIZE:
            return


def call(method: str, path: str, content: object = None) -> Any:
    """Try again, once, if GitHub asks for a short wait."""
    try:
        return send(method, path, content)
    except RefusalError as refusal:
        if not refusal.is_rate_limit or refusal.wait is None or refusal.wait > LONGEST_WAIT:
            raise
        time.sleep(refusal.wait)
        return send(method, path, content)


def send(method: str, path: str, content: object) -> Any:
    request = Request(
        f"{os.environ['GITHUB_API_URL']}/{path}",
        data=None if content is None else json.dumps(content).encode(),
        headers={"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method,
    )
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    try:
        with urlopen(request, timeout=30) as response:
            return json.load(response)
    except HTTPError as error:
        raise RefusalError(error) from None


def explain(error: Exception, pull_request: dict[str, Any]) -> str:
    if isinstance(error, RefusalError) and error.is_rate_limit:
        return "::warning::GitHub's rate limit stopped the comment. Run the job again later."
    if not (isinstance(error, RefusalError) and error.lacks_permission):
        return f"::warning::GitHub did not take the comment ({error})."
    source = (pull_request["head"]["repo"] or {}).get("full_name")
    can_write = os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"
    if source != os.environ["GITHUB_REPOSITORY"] and not can_write:
        return "::notice::A pull request from a fork cannot be commented on."
    return "::warning::To comment, the job needs the permission `pull-requests: write`."


if __name__ == "__main__":
    main()
