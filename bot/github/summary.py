"""The one comment on a pull request, kept up to date in place."""

import re
from enum import Enum, auto
from typing import Any
from urllib.parse import quote

from fessup.bot.github.api import Api
from fessup.bot.github.change import Change

PERMISSION = "pull-requests: write"
MARKER_BYTES = 1000


class Earlier(Enum):
    """What an earlier run had left."""

    NOTHING = auto()
    SUMMARY = auto()
    NEWER_SUMMARY = auto()


def marker(kind: str, name: str | None) -> str:
    """How a comment of ours begins. It counts only there, where no quoted text can stand."""
    return f"<!-- fessup:{kind}{':' + quote(name[:80], safe='') if name else ''} "


def post(api: Api, change: Change, run_id: int, name: str | None, text: str, is_news: bool) -> Earlier | None:
    """Updates the summary, or starts one if there is news."""
    start = marker("summary", name)
    body = f"{start}run={run_id} head={change.head} -->\n{text}"
    comments = f"issues/{change.number}/comments"

    def sync(_: bool) -> Earlier:
        ours = [each for each in api.pages(comments) if each["body"].startswith(start) and api.wrote(each)]
        if not ours:
            if is_news:
                api.call("POST", comments, {"body": body})
            return Earlier.NOTHING
        if any(_is_newer(each, run_id, change.head) for each in ours):
            return Earlier.NEWER_SUMMARY
        if _visible(ours[0]["body"]) != _visible(body):
            api.call("PATCH", f"issues/comments/{ours[0]['id']}", {"body": body})
        # Two runs that start together can each create one.
        for twin in ours[1:]:
            api.delete(f"issues/comments/{twin['id']}")
        return Earlier.SUMMARY

    return api.attempt("post the summary", PERMISSION, sync)


def _is_newer(comment: dict[str, Any], run_id: int, head: str) -> bool:
    stamp = re.match(r"\S+ \S+ run=(\d+) head=(\w+)", comment["body"])
    return stamp is not None and int(stamp[1]) > run_id and stamp[2] != head


def _visible(body: str) -> str:
    return body.partition("\n")[2].strip()
