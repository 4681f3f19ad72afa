"""Inline comments."""

import pytest
from fake import BOT, STRANGER
from reports import finding, report
from world import OBVIOUS, many_todos, todos

from fessup.bot.github.notes import inline_comment, notes_for


def reply(world, thread, user=STRANGER):
    world.github.add(world.github.review_comments, user, "Agreed", in_reply_to_id=thread["id"], path=thread["path"])


def test_five_threads_at_most_in_one_review_and_annotations_for_the_rest(world):
    world.push({"pay.py": many_todos(8)})
    for _ in range(2):
        world.run(budget=0)

        assert (len(world.github.reviews), len(world.threads)) == (1, 5)
        assert sorted(line for _, line in world.threads + world.annotated) == list(range(1, 24, 3))


@pytest.mark.parametrize(
    ("inputs", "threaded"),
    [
        ({"budget": 0}, ["pay/a.py", "web/b.py"]),
        ({"unhelpful_budget": 0}, ["net.py"]),
        ({"path_budgets": "pay/=0"}, ["pay/a.py"]),
        ({"inline": "always"}, ["net.py", "pay/a.py", "web/b.py"]),
        ({"inline": "never", "budget": 0}, []),
    ],
)
def test_threads_go_only_to_what_is_over_budget(world, inputs, threaded):
    world.push({"pay/a.py": todos("retry on timeout"), "web/b.py": todos("support dark mode"), "net.py": OBVIOUS})
    world.run(**inputs)

    assert sorted(path for path, _ in world.threads) == threaded


def test_a_shifted_and_amended_finding_is_not_repeated(world):
    world.push({"pay.py": todos("retry on timeout")})
    world.run(budget=0)
    world.origin.write({"pay.py": "\n" + todos("retry on timeout")})
    world.origin.git("commit", "-qa", "--amend", "--no-edit")
    world.run(budget=0)

    assert "pay.py:2" in world.summary
    assert (len(world.github.reviews), len(world.threads), world.annotated) == (1, 1, [])


def test_a_fixed_findings_thread_goes_unless_a_person_replied(world):
    world.push({"pay.py": todos("retry on timeout", "support more currencies", "log every refund")})
    world.run(budget=0)
    first, second, _ = world.github.review_comments
    reply(world, first)
    reply(world, second, BOT)
    world.push({"pay.py": "total = 1\n"})
    world.run(budget=0)

    assert world.threads == [(first["path"], first["line"])]


def test_fixing_all_five_takes_ten_calls(world):
    world.push({"pay.py": many_todos(5)})
    world.run(budget=0)
    world.push({"pay.py": "total = 1\n"})

    assert len(world.run(budget=0).calls) == 10
    assert world.threads == []


def test_a_resolved_thread_is_never_raised_again_but_still_counts(world):
    for number in range(100):
        world.github.add(world.github.review_comments, STRANGER, f"Remark {number}", path="app.py", line=1)
    world.push({"pay.py": todos("retry on timeout", "support more currencies")})
    world.run(budget=0)
    resolved = world.github.review_comments[100]
    world.github.resolved.add(resolved["id"])

    assert world.run(budget=2).status == 0
    assert world.github.review_comments[100:] == [resolved]
    assert world.run(budget=1).status == 1
    assert sorted(world.threads[100:]) == [("pay.py", 1), ("pay.py", 4)]
    assert world.annotated == []


def test_renaming_the_file_moves_an_open_thread_and_does_not_reopen_a_resolved_one(world):
    world.push({"pay.py": todos("retry on timeout", "support more currencies")})
    world.run(budget=0)
    world.github.resolved.add(world.github.review_comments[0]["id"])
    world.push({"pay.py": None, "bill.py": todos("retry on timeout", "support more currencies")})
    for _ in range(2):
        world.run(budget=0)

        assert world.threads == [("pay.py", 1), ("bill.py", 4)]


def test_a_long_comment_is_anchored_on_its_edited_line(world):
    lines = ["/* Rates are looked up by region.\n"] + [
        f" * Region {number} uses table {number}.\n" for number in range(10)
    ]
    world.push({"tax.c": "".join(lines) + " * Nothing else applies. */\nint rate;\n"}, "main")
    world.origin.switch("feature")
    world.origin.git("merge", "-q", "main")
    world.push({"tax.c": "".join(lines) + " * TODO: add the other regions */\nint rate;\n"})
    run = world.run(budget=0)

    assert (run.warnings, world.threads) == ([], [("tax.c", 12)])


def test_a_comment_that_reaches_outside_the_diff_is_anchored_inside_with_no_suggestion():
    dead = finding(line=1, end_line=12, category="unhelpful", kind="dead", tag=None, without="")
    (note,) = notes_for(report(dead, added_lines={"a.py": (range(11, 15),)}), "always")
    comment = inline_comment(note, "")

    assert (comment["start_line"], comment["line"]) == (11, 12)
    assert "suggestion" not in comment["body"]


def test_lines_are_the_heads_even_when_the_base_moved(world):
    world.push({"app.py": "import os\n\n\n\n\n\n" + todos("retry on timeout")})
    world.push({"app.py": "import sys\n" * 20 + "import os\n", "other.py": todos("someone else's debt")}, "main")
    world.origin.branch("test-merge")
    world.origin.git("merge", "-q", "feature", "-m", "Merge")
    run = world.run(checkout=world.checkout("test-merge"), budget=0)

    assert (run.outputs["new-debt"], world.threads) == ("1", [("app.py", 7)])


def test_a_file_that_git_calls_binary_is_annotated_instead(world):
    world.push({"pay.py": todos("retry on timeout").encode("utf-16")})
    run = world.run(budget=0)

    assert (run.status, run.warnings, world.threads, world.annotated) == (1, [], [], [("pay.py", 1)])


def test_a_file_that_is_one_line_to_git_gets_no_suggestion(world):
    world.push({"a.py": OBVIOUS.replace("\n", "\r")})
    world.run(unhelpful_budget=0)

    (thread,) = world.github.review_comments
    assert "suggestion" not in thread["body"]


def test_a_suggestion_removes_the_comment_and_no_code(world):
    world.push({"a.py": OBVIOUS, "b.py": "def start():\n    server = Server()  # Create the server\n"})
    world.run(unhelpful_budget=0)

    bodies = {each["path"]: each["body"] for each in world.github.review_comments}
    assert "\n```suggestion\n```\n" in bodies["a.py"]
    assert "\n```suggestion\n    server = Server()\n```\n" in bodies["b.py"]


@pytest.mark.parametrize(
    "settings", [{}, {"debt_threshold": 1}, {"ignore_kinds": "design,defect,requirement,test,docs"}], ids=str
)
def test_an_untagged_admission_is_kept_even_where_its_debt_is_not_reported(world, fessup, settings):
    world.push({"a.py": f"# sleep(1)  # ugly temporary hack, remove it later\nsend()\n\n{OBVIOUS}"})
    settings = settings | {"unhelpful_threshold": 0.0001}
    world.run(unhelpful_budget=0, **settings)

    bodies = {each["line"]: each["body"] for each in world.github.review_comments}
    assert ("keep it" in bodies[1], "suggestion" in bodies[1], "suggestion" in bodies[4]) == (True, False, True)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    issues = fessup("scan", "--format", "gitlab", *flags).json
    advice = {each["location"]["lines"]["begin"]: each["description"] for each in issues if each["severity"] == "minor"}
    assert ("keep it" in advice[1], "Delete it" in advice[1], "Delete it" in advice[4]) == (True, False, True)


def test_an_admission_is_never_offered_for_deletion_and_gets_one_thread(world):
    world.push({"pay.py": "# FIXME\ntotal = 1\n"})
    run = world.run(unhelpful_budget=0)

    assert {finding["category"] for finding in run.report["findings"]} == {"debt", "unhelpful"}
    (thread,) = world.github.review_comments
    assert "keep it" in thread["body"]
    assert "suggestion" not in thread["body"]
    assert world.annotated == []
