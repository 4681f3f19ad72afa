"""Inline comments: raised once, in one review, and taken away when they have done their job."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from fessup.bot.github.api import Api
from fessup.bot.github.change import Change
from fessup.bot.github.notes import Note, Place, inline_comment
from fessup.bot.github.summary import PERMISSION, marker

MAX_THREADS = 5
REVIEW_BODY = "Notes on comments that this change adds. The fessup summary has the verdict."
RESOLVED = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved comments(first: 1) { nodes { id } } }
      }
    }
  }
}
"""


@dataclass(frozen=True, slots=True)
class Thread:
    id: int
    node_id: str
    key: str
    """Names its finding."""
    wording: str
    """Names its finding's text, which outlives a move to another file."""
    place: Place | None
    """None once GitHub holds it outdated."""
    has_reply: bool
    is_left_behind: bool = False


def sync(api: Api, change: Change, name: str | None, notes: list[Note]) -> list[Place]:
    """Brings the threads into line with the findings. Returns the places that have a thread."""
    start = marker("thread", name)
    by_key = {_key(note): note for note in notes}
    threads = api.attempt("read the inline comments", PERMISSION, lambda _: _read(api, change, start))
    if threads is None:
        return []
    threads = _follow_moves(threads, by_key)
    spent = _spent(api, change, threads, by_key)
    kept = [thread for thread in threads if thread not in spent or not _delete(api, thread)]
    raised = [by_key[thread.key].place for thread in kept if thread.key in by_key]
    taken = raised + [thread.place for thread in kept if thread.place]
    fresh = _choose(notes, taken, MAX_THREADS - len(raised))

    def review(is_repeat: bool) -> bool:
        if not (is_repeat and any(thread.key == _key(fresh[0]) for thread in _read(api, change, start))):
            comments = [inline_comment(note, f"{start}{_key(note)} {_wording(note)} -->") for note in fresh]
            body = {"commit_id": change.head, "event": "COMMENT", "body": REVIEW_BODY, "comments": comments}
            api.call("POST", f"pulls/{change.number}/reviews", body)
        return True

    is_posted = api.attempt("post the inline comments", PERMISSION, review) if fresh else None
    return taken + [note.place for note in fresh if is_posted]


def _key(note: Note) -> str:
    return quote(note.finding.fingerprint, safe="")


def _wording(note: Note) -> str:
    return sha256(ascii((note.finding.category, note.finding.text.split())).encode()).hexdigest()[:16]


def _read(api: Api, change: Change, start: str) -> list[Thread]:
    comments = list(api.pages(f"pulls/{change.number}/comments"))
    answered = {each.get("in_reply_to_id") for each in comments if (each["user"] or {}).get("type") != "Bot"}
    ours = re.compile(re.escape(start) + r"(\S+) (\S+)")
    return [
        Thread(each["id"], each["node_id"], found[1], found[2], _place(each), each["id"] in answered)
        for each in comments
        if (found := ours.match(each["body"])) and not each.get("in_reply_to_id") and api.wrote(each)
    ]


def _follow_moves(threads: list[Thread], notes: dict[str, Note]) -> list[Thread]:
    """A finding that went to another file is not fixed, and what people did with its thread still holds."""
    claimed = {thread.key for thread in threads}
    unclaimed = {_wording(note): key for key, note in notes.items() if key not in claimed}
    return [
        replace(thread, key=unclaimed.pop(thread.wording), is_left_behind=True)
        if thread.key not in notes and thread.wording in unclaimed
        else thread
        for thread in threads
    ]


def _place(comment: dict[str, Any]) -> Place | None:
    line = comment.get("line")
    return Place(comment["path"], comment.get("start_line") or line, line) if line else None


def _spent(api: Api, change: Change, threads: list[Thread], notes: dict[str, Note]) -> list[Thread]:
    """Threads that no person answered, and that repeat another, are fixed, or would block a merge for nothing."""
    first = {thread.key: thread for thread in reversed(threads)}
    unanswered = [thread for thread in threads if not thread.has_reply]
    spent = [thread for thread in unanswered if thread.key not in notes or first[thread.key] != thread]
    live = [thread for thread in unanswered if thread not in spent]
    needless = [thread for thread in live if thread.is_left_behind or not notes[thread.key].wants_thread]
    if needless:
        # A resolved thread blocks nothing, and is the only record that its finding must not be raised again.
        resolved = api.attempt("read which threads are resolved", PERMISSION, lambda _: set(_resolved(api, change)))
        spent += [thread for thread in needless if resolved is not None and thread.node_id not in resolved]
    return spent


def _resolved(api: Api, change: Change) -> Iterator[str]:
    owner, name = api.repository.split("/")
    after = None
    while True:
        found = api.graphql(RESOLVED, owner=owner, name=name, number=change.number, after=after)
        page = found["repository"]["pullRequest"]["reviewThreads"]
        yield from (first["id"] for each in page["nodes"] if each["isResolved"] for first in each["comments"]["nodes"])
        if not page["pageInfo"]["hasNextPage"]:
            return
        after = page["pageInfo"]["endCursor"]


def _delete(api: Api, thread: Thread) -> bool | None:
    return api.attempt("delete an inline comment", PERMISSION, lambda _: api.delete(f"pulls/comments/{thread.id}"))


def _choose(notes: list[Note], taken: list[Place], room: int) -> list[Note]:
    chosen: list[Note] = []
    for note in notes:
        if len(chosen) >= room:
            break
        if note.wants_thread and note.anchor and not note.place.touches([*taken, *(each.place for each in chosen)]):
            chosen.append(note)
    return chosen
