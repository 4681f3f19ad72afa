import json

import pytest

BODY = "".join(f"value_{number} = compute({number})\n" for number in range(40))
LOAD = "def load(rows):\n    checked = list(rows)\n    return checked\n"
SAVE = "def save(rows):\n    # TODO: validate\n    store(rows)\n    return len(rows)\n"
DEEP = "\n# TODO: return rows\ndef run(\n    a,\n    b,\n    c,\n):\n    go()\n\n    return None\n\n\nx = 1\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", "# TODO: batch\nsend()\n" + BODY, BODY + "if ready:\n    # TODO: batch\n    send()\n"),
        ("a.py", "\t# TODO: cap size \r\nx = 1\r\n", "\t# TODO: cap size \nx = 1\n"),
        ("a.py", "# TODO: cap size\nx = 1\n", "# TODO: cap size\nx = 1\n".encode("utf-16")),
        ("a.py", "# TODO: cap size\nx = 1\n", "\ufeff# TODO: cap size\nx = 1\n"),
        ("a.py", "x = 1  # TODO: cap size\n", "# TODO: cap size\nx = 1\n"),
        ("a.py", "x = 1  # TODO: cap size\n", "y = limit(2)  # TODO: cap size\n"),
        ("a.js", "// TODO: cap size\nrun();\n", "/*\n * TODO: cap size\n */\nrun();\n"),
    ],
    ids=["indented", "line ends", "utf-16", "bom", "off its line", "code edited", "style"],
)
def test_the_same_comment_is_not_listed(change, name, before, after):
    run = change({name: before}, {name: after})
    assert (run.status, run.entries()) == (0, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("TODO: cahce this", "TODO: cache this"),
        ("TODO: teh cap", "TODO: the cap"),
        ("TODO: cache the rows that the query returns", "TODO: cache the rows\n# that the query returns"),
        ("TODO: cache this", "FIXME: Cache this."),
        ("TODO: cache this", "TODO(#12): cache this"),
        ("TODO", "TODO: cache the rows"),
        ("TODO: cache rows", "TODO: cache rows\n# Each lookup costs a round trip to the primary database."),
        ("TODO: add tests for parse_rows", "TODO: add tests for parse_lines"),
    ],
)
def test_a_touched_up_comment_is_edited(change, before, after):
    run = change({"a.py": f"# {before}\nrun()\n"}, {"a.py": f"# {after}\nrun()\n"})
    assert (run.status, run.entries()) == (0, ["edited a.py:1"])


def test_rewrapping_the_words_before_a_marker_adds_nothing(change):
    before = "# Rows arrive sorted by their primary\n# key. TODO: cache them\nrun()\n"
    after = "# Rows arrive sorted by their primary key.\n# TODO: cache them\nrun()\n"
    assert change({"a.py": before}, {"a.py": after}).entries() == ["edited a.py:2"]


@pytest.mark.parametrize("rewritten", ["validate the input", "handle unicode"])
def test_a_different_admission_is_new(change, rewritten):
    run = change({"a.py": "# TODO: handle timeouts\nrun()\n"}, {"a.py": f"# TODO: {rewritten}\nrun()\n"})
    assert (run.status, run.entries()) == (1, ["new a.py:1", "(removed a.py:1)"])


def test_tagging_a_clean_comment_is_new(change):
    run = change({"a.py": "# 0 means no limit\nn = 0\n"}, {"a.py": "# FIXME: 0 means no limit\nn = 0\n"})
    assert (run.status, run.entries()) == (1, ["new a.py:1"])


def test_moving_to_another_file_adds_nothing(change):
    run = change({"a.py": BODY + SAVE, "b.py": LOAD}, {"a.py": BODY, "b.py": LOAD + SAVE})
    assert (run.status, run.entries()) == (0, ["moved b.py:5"])


def test_moving_and_fixing_a_typo_at_once_adds_nothing(change):
    before = {"a.py": BODY + SAVE.replace("validate", "valdiate"), "b.py": LOAD}
    assert change(before, {"a.py": BODY, "b.py": LOAD + SAVE}).entries() == ["edited b.py:5"]


def test_copying_adds_one(change):
    run = change({"a.py": SAVE, "b.py": LOAD}, {"b.py": LOAD + SAVE})
    assert (run.status, run.entries()) == (1, ["new b.py:5"])


def test_the_copy_is_blamed_and_not_the_original(change):
    assert change({"a.py": SAVE}, {"a.py": "# TODO: validate\nfirst()\n" + SAVE}).entries() == ["new a.py:1"]


def test_the_copy_is_blamed_when_the_code_at_both_changed(change):
    after = "if a:\n    if b:\n        # TODO: sort\n        two()\nif b:\n    # TODO: sort\n    three()\n"
    assert change({"a.py": "if c:\n    # TODO: sort\n    one()\n"}, {"a.py": after}).entries() == ["new a.py:3"]


def test_code_in_place_of_a_comment_that_stood_alone_is_credited(change):
    run = change({"a.py": "a = 1\n\n# TODO: add b\n\n" + LOAD}, {"a.py": "a = 1\nb = 2\n\n" + LOAD})
    assert run.entries() == ["removed a.py:3"]


def test_splitting_a_file_adds_nothing(change):
    one, two = "# TODO: sort\n" + LOAD, SAVE
    run = change({"all.py": one + two + BODY}, {"all.py": None, "one.py": one, "two.py": two})
    assert (run.status, run.entries()) == (0, ["moved one.py:1", "moved two.py:2"])


def test_a_second_task_under_an_old_one_is_charged_alone(change):
    run = change({"a.py": "# TODO: sort\nrun()\n"}, {"a.py": "# TODO: sort\n# TODO: page\nrun()\n"})
    assert run.entries() == ["new a.py:2"]


def test_a_task_put_between_an_old_one_and_its_prose_is_the_new_one(change):
    prose = "# Rows arrive from the replica in the order of their primary key.\nrun()\n"
    run = change({"a.py": "# TODO: sort\n" + prose}, {"a.py": "# TODO: sort\n# TODO: page\n" + prose})
    assert run.entries() == ["edited a.py:1", "new a.py:2"]


def test_five_hundred_old_tasks_pass_a_budget_of_zero(change):
    old = "".join(f"# TODO: handle case {number}\nstep({number})\n" for number in range(500))
    run = change({"a.py": old}, {"a.py": old.replace("step(7)", "leap(7)")})
    assert (run.status, run.json["findings"]) == (0, [])


def test_editing_code_never_makes_an_old_comment_new(change):
    comment = "# Create the client\n"
    run = change({"a.py": comment + "z = q[3] ^ 7\n"}, {"a.py": comment + "client = Client()\n"})
    assert run.json["findings"] == []


def test_moving_a_comment_onto_code_that_it_repeats_is_not_charged(change):
    comment = "# Create the client\n"
    before = {"a.py": comment + "z = q[3] ^ 7\n" + BODY}
    run = change(before, {"a.py": BODY, "b.py": comment + "client = Client()\n"}, "--unhelpful-budget", "0")
    assert run.status == 0
    assert run.entries("unhelpful") in (["(new b.py:1)"], ["moved b.py:1"])


def test_code_put_into_a_run_of_comments_or_taken_out_counts_for_nothing(change):
    first, second = "# ugly temporary workaround, remove it later\n", "# not implemented yet, just a stub for now\n"
    joined, parted = {"a.py": first + second + "run()\n"}, {"a.py": first + "go()\n" + second + "run()\n"}
    assert sorted(entry.split()[0] for entry in change(joined, parted).entries()) == ["(new", "edited"]
    assert sorted(entry.split()[0] for entry in change(parted, joined).entries()) == ["(removed", "edited"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SAVE, "def save(rows):\n    store(validated(rows))\n    return len(rows)\n"),
        (SAVE, SAVE.replace("# TODO: validate", "validate(rows)")),
        (SAVE, ""),
        (SAVE, None),
        ("def save(rows):\n    pass  # TODO: write\n", "def save(rows):\n    store(rows)\n"),
        ("open_all()\n# TODO: close them\n", "open_all()\nclose_all()\n"),
        ("open_all()\n# TODO: close them\n\nrest()\n", "open_all()\nclose_all()\n\nrest()\n"),
        ("\n# TODO: sort\n", LOAD),
        (SAVE, SAVE.replace("# TODO: validate", "validate(rows)\n")),
        (DEEP, DEEP.replace("# TODO: return rows\n", "").replace("None", "rows")),
    ],
    ids=[
        "code changed",
        "code in its place",
        "emptied",
        "deleted",
        "trailing",
        "at the end",
        "paragraph end",
        "filled",
        "a paragraph in its place",
        "deep in the block",
    ],
)
def test_paid_off_debt_is_credited(change, before, after):
    run = change({"a.py": before}, {"a.py": after, "b.py": "# TODO: page the results\nlist_all()\n"})
    assert (run.status, run.entries()) == (0, ["new b.py:1", "removed a.py:2"])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", SAVE, SAVE.replace("    # TODO: validate\n", "")),
        ("a.py", SAVE, "import os\n\n" + SAVE.replace("    # TODO: validate\n", "") + "\n\n" + LOAD),
        ("a.py", SAVE, SAVE.replace("    # TODO: validate\n", "\n")),
        ("a.py", SAVE, SAVE.replace("    # TODO: validate\n", "").replace("save", "keep")),
        ("a.py", "x = 1\ny = 2  # TODO: derive\n", "x = 1\ny = 2\n"),
        ("a.py", "x = 1\n# TODO: derive\n", "x = 1\n"),
        ("a.py", DEEP, DEEP.replace("# TODO: return rows\n", "").replace("x = 1", "x = 2")),
        ("a.py", "\n# TODO: derive\n\nx = 1\n", "x = 1\n"),
        ("a.py", "\n# TODO: fill in\n", ""),
        ("a.js", "/*\n * TODO: retry\n */\nsend();\n", "send();\n"),
        ("a.py", 'r"""\nTODO: retry\n\n"""\nsend()\n', "send()\n"),
        ("a.rb", "=begin\nTODO: retry\n=end\nsend\n", "send\n"),
        ("a.lua", "--[[\nTODO: retry\n]]\nsend()\n", "send()\n"),
        ("a.ini", "[mail]\n; TODO: retry\n;\nport = 25\n", "[mail]\nport = 25\n"),
        ("a.c", "\nint a; /* TODO: tune\nthis */ int b;\n", "int a;\nint b;\n"),
    ],
)
def test_deleting_only_the_comment_earns_nothing(change, name, before, after):
    run = change({name: before}, {name: after, "b.py": "# TODO: page the results\nlist_all()\n"})
    assert (run.status, run.entries()) == (1, ["new b.py:1", f"(removed {name}:2)"])


def test_dropping_a_comment_while_its_code_moves_earns_nothing(change):
    moved = SAVE.replace("    # TODO: validate\n", "")
    assert change({"a.py": BODY + SAVE}, {"a.py": BODY, "b.py": moved}).entries() == ["(removed a.py:42)"]


def test_deleting_an_unhelpful_comment_is_its_fix(change):
    run = change({"a.py": "# Create the client\nclient = Client()\n"}, {"a.py": "client = Client()\n"})
    assert run.entries("unhelpful") == ["removed a.py:1"]


@pytest.mark.parametrize("text", ["cache the rows", "ugly temporary workaround, remove it later"])
def test_dropping_the_tag_pays_off_nothing(change, text):
    run = change({"a.py": f"# TODO: {text}\nrun()\n"}, {"a.py": f"# {text}\nwalk()\n"})
    assert run.entries() in (["edited a.py:1"], ["(removed a.py:1)"])


def test_ignoring_debt_pays_off_nothing_and_is_listed(change):
    run = change({"a.py": "# TODO: sort\nrun()\n"}, {"a.py": "# TODO: sort  fessup: ignore\nwalk()\n"})
    assert run.entries() == ["(removed a.py:1)"]
    assert run.json["suppressed"] == [{"path": "a.py", "line": 1, "reason": "marked to be ignored", "added": True}]


def test_dropping_a_suppression_is_not_charged(change):
    run = change({"a.py": "# fessup: ignore\n# TODO: sort\nrun()\n"}, {"a.py": "# TODO: sort\nrun()\n"})
    assert (run.status, run.entries()) == (0, ["(new a.py:1)"])


def test_fingerprints_are_unique_and_survive_a_shift(repo, check):
    repo.commit()
    repo.write({"a.py": SAVE + SAVE})
    first = [each["fingerprint"] for each in check().json["findings"]]
    repo.write({"a.py": BODY + SAVE + SAVE})
    assert [each["fingerprint"] for each in check().json["findings"]] == first
    assert len(set(first)) == len(first) >= 2


@pytest.mark.parametrize(
    ("after", "entry"), [("x = 1\ny = 2", "(removed a.ipynb:6)"), ("x = tune()\ny = 2", "removed a.ipynb:6")]
)
def test_a_notebook_earns_credit_only_for_its_code(change, after, entry):
    def notebook(source):
        return {"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": source.splitlines(True)}]}, indent=1)}

    assert change(notebook("x = 1  # TODO: tune\ny = 2"), notebook(after)).entries() == [entry]


@pytest.mark.parametrize(("second", "rest"), [("TODO: page", []), ("TODO: page. FIXME: sort", ["new a.py:3"])])
def test_a_suppression_between_two_tasks_belongs_to_the_lower(change, second, rest):
    run = change({}, {"a.py": f"# TODO: retry\n# fessup: ignore\n# {second}\nsend()\n"})
    assert run.entries() == ["new a.py:1", *rest]
    assert [each["line"] for each in run.json["suppressed"]] == [2]
