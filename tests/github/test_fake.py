"""The fake refuses what GitHub refuses; otherwise the other tests would prove nothing."""

import pytest
import requests
from fake import JOB_TOKEN, REPOSITORY

NOTE = {"path": "a.py", "start_line": 1, "end_line": 1, "annotation_level": "notice", "title": "t", "message": "m"}


def check(**output):
    return "check-runs", {"name": "n", "head_sha": "s", "output": {"title": "t", "summary": "s"} | output}


def review(event="COMMENT", **comment):
    comments = [{"path": "a.py", "body": "b", "line": 1, "side": "RIGHT"} | comment]
    return "pulls/1/reviews", {"commit_id": "feature", "event": event, "body": "b", "comments": comments}


CASES = [
    (check(annotations=[NOTE] * 50), check(annotations=[NOTE] * 51)),
    (check(summary="e" * 40_000), check(summary="é" * 40_000)),
    (check(annotations=[NOTE]), check(annotations=[NOTE | {"annotation_level": "error"}])),
    (review(line=2), review(line=3)),
    (review(start_line=1, line=2), review(start_line=2, line=2)),
    (review(), review(path="app.py")),
    (review(), review(event="PENDING")),
    (("issues/1/comments", {"body": "b" * 65_536}), ("issues/1/comments", {"body": "b" * 65_537})),
    (("issues/1/comments", {"body": "b"}), ("issues/1/comments", {"body": "b", "colour": "red"})),
]


@pytest.mark.parametrize(("good", "bad"), CASES)
def test_the_fake_takes_a_good_request_and_refuses_its_bad_twin(world, good, bad):
    def post(path, body):
        url = f"{world.github.url}/repos/{REPOSITORY}/{path}"
        return requests.post(url, json=body, headers={"Authorization": f"token {JOB_TOKEN}"}).status_code

    world.push({"a.py": "one\ntwo\n"})

    assert post(*good) in (200, 201)
    assert post(*bad) == 422
    assert world.github.violations.pop()
