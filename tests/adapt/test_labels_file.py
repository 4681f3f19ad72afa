import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fessup.bot.adapt import labels_file, tables
from fessup.bot.adapt.cells import guard, unguard
from fessup.bot.adapt.held_out import Figures, measure, split, wording_of
from fessup.bot.adapt.labels_file import read_labels
from fessup.bot.adapt.starting_labels import COLUMNS
from fessup.bot.comments.extract import extract
from fessup.model.errors import FessupError

AWKWARD = 'naïve, "quoted"; two\nlines\tand a tab'
EXPECTED = [(AWKWARD, "debt", True), ("Sort the rows", "debt", False), ("Sort the rows", "unhelpful", True)]


def table(separator=",", header=("text", "debt", "unhelpful"), yes="yes", no="no"):
    stream = io.StringIO()
    rows = [header, (AWKWARD, yes, ""), ("Left blank", "", " "), ("", "", ""), ("Sort the rows", no, yes)]
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(rows)
    return stream.getvalue()


JSON_LINES = "\n".join(
    json.dumps(row)
    for row in (
        {"Text": AWKWARD, "debt": True, "unhelpful": None},
        {"text": "Left blank", "owner": [1]},
        {"text": "Sort the rows", "debt": 0, "unhelpful": "yes"},
    )
)
SAVED = {
    "plain": table().encode(),
    "Excel": table(yes="TRUE", no="FALSE").replace("\n", "\r\n").encode("utf-8-sig"),
    "German Excel": table(";", yes="WAHR", no="FALSCH").encode("utf-8-sig"),
    "Unicode text": table("\t").replace("\n", "\r\n").encode("utf-16"),
    "PowerShell": ("\ufeff" + table()).encode("utf-16"),
    "old Mac": table().replace("\n", "\r").encode(),
    "pasted from a page": table().replace("Sort the", "Sort\N{NO-BREAK SPACE}the").encode(),
    "pandas": table(yes="1.0", no="0.0").encode(),
    "by hand": table(header=(" Text", "DEBT ", "Unhelpful"), yes=" Y ", no="No").encode(),
    "separator hint": ("sep=;\n;;\n\n" + table(";", yes="1", no="0")).encode(),
    "JSON Lines": JSON_LINES.encode(),
    "JSON Lines on Windows": f"\n{JSON_LINES}\n\n".replace("\n", "\r\n").encode("utf-16"),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "labels.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(tmp_path / "labels.csv")

    return read


def answers(labels):
    return [(label.comment.text, label.task, label.is_positive) for label in labels.labelled]


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_the_same(read, way):
    labels = read(SAVED[way])
    assert (answers(labels), labels.notes) == (EXPECTED, [])
    assert [comment.text for comment in labels.unlabelled] == [AWKWARD, "Left blank"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (table().encode("cp1252"), "is not UTF-8, nor UTF-16 with a byte-order mark: see line 2"),
        (table().encode("utf-16-le"), "is not UTF-8"),
        (b"PK\x03\x04sheet", "a spreadsheet's own format"),
        ('[{"text": "a"}]', "is a JSON array"),
        ('{"text": "a", "debt": true}\n{"text": ', "Line 2 of"),
        ('{"text": "a", "debt": true}\n7', "Line 2 of"),
        ("comment,debt\na,yes", "no column named text"),
        ("text,label\na,yes", "has no verdicts"),
        ("text,debt\na,\n", "has no verdicts"),
        ("text,debt,Debt\na,yes,no", "two columns named debt"),
        ('text,debt\n"a\nb",yes\nc,maybe', "In row 3 of"),
        ("text,debt\na,obvious", "debt cannot be 'obvious'"),
        ("debt,text\nyes,one, two", "more cells than the header"),
        ('text,debt\na,no\n"b,yes\nc,no', "Row 3 of"),
        ("text,debt\n,yes", "a verdict but no text"),
        ("text,debt\n//,yes", "only delimiters"),
        ("text,debt,layout\na,yes,plain reach:9", "a layout that fessup did not write"),
    ],
)
def test_a_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(FessupError, match=re.escape(message)):
        read(content)


def test_limits(read, monkeypatch):
    monkeypatch.setattr(labels_file, "MAX_LABELLED", 2)
    assert len(read("text,debt\na,yes\nb,no\nc,\n").labelled) == 2
    with pytest.raises(FessupError, match="limit of 2 labelled rows"):
        read("text,debt\na,yes\nb,no\nc,no\n")
    with pytest.raises(FessupError, match="limit of 30,000 characters"):
        read(f"text,debt\n{'long ' * 40_000},yes\n")
    monkeypatch.setattr(tables, "MAX_TABLE_BYTES", 10)
    with pytest.raises(FessupError, match="past the limit"):
        read("text,debt\na,yes\n")


def test_contradictions_are_left_out_and_named(read):
    labels = read("text,code,debt,unhelpful\nFor now,a(),yes,\nfor  NOW,b(),no,\nSort,sort(),no,yes\nSort,f(x),no,no\n")
    assert answers(labels) == [("Sort", "debt", False), ("Sort", "unhelpful", True), ("Sort", "unhelpful", False)]
    assert labels.notes == ["Left out, as the same comment has both yes and no: rows 2, 3."]


def test_a_row_written_by_hand(read):
    labels = read("text,debt,path\n# TODO: retry,no,\n// loses a row,Defect,a.go\n")
    ((_, comment, _, is_positive, kind),) = labels.labelled
    assert (comment.text, comment.language, is_positive, kind) == ("loses a row", "go", True, "defect")
    assert labels.notes == ["Left out, as a rule decides them (a task marker, a licence or a directive): row 2."]


PIECES = [*"='+-@\" ;,\t\n\r\x1b\x00:#[_a1\u202e\ufffd\udc80\uff1d", "_x001B", "##[", "##vso[", "::", "TRUE"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_cell_stays_text_and_reads_back_exactly(text):
    cell = guard(text)
    assert unguard(cell) == text
    assert not re.search(r'(\A|[;\t\n])[ "]*[=+\-@\uff1d]|\A\d|\ATRUE\Z', cell)
    assert not re.search(r"[\x00\x1b\r\u202e\ufffd\udc80]|##(vso)?\[|^\s*::", cell, re.M)


SOURCE = """\
# =HYPERLINK("x") is an ugly temporary hack,
# -1 for now; @me \x1b[2J
wait(1)

# Create the client
client = Client()
port = 0  # Set the port

# Create the client
other = Client()

# TODO: retry
send()
"""


def test_the_export_reads_back_as_the_comments_it_came_from(repo, fessup, read):
    repo.write({"=pay.py": SOURCE})
    # Nothing reaches these thresholds, so every row is a near miss.
    run = fessup("scan", "--format", "csv", "--debt-threshold", 1, "--unhelpful-threshold", 1)
    rows = list(csv.DictReader(io.StringIO(run.out.removeprefix("\ufeff"))))

    assert (run.status, run.out[0]) == (0, "\ufeff")
    assert {(row["debt"], row["unhelpful"], row["path"]) for row in rows} == {("", "", "'=pay.py")}
    doubts = [round(abs(float(row["score"]) - 0.5), 3) for row in rows]
    assert doubts == sorted(doubts)
    assert "debt" not in [row["question"] for row in rows if "TODO" in row["text"]]

    labelled = read(re.sub(r"(?m)^,,(?=debt,|unhelpful,)", ",no,", run.out)).labelled
    in_source = {comment._replace(line=1, end_line=1, without=None) for comment in extract("a.py", SOURCE)}
    assert {label.comment for label in labelled} <= in_source
    openings = [label.comment.text[:10] for label in labelled if not label.comment.tag]
    assert sorted(openings) == ["=HYPERLINK", "Create the", "Set the po"]


def test_the_split_is_by_text_and_ignores_the_order_of_rows(read):
    rows = [f"{'word ' * size}{number}!,{size % 2}" for size in range(1, 25) for number in range(3)]
    learnt, held_out = split(read("\n".join(["text,debt", *rows])).labelled)
    _, again = split(read("\n".join(["text,debt", *reversed(rows)])).labelled)

    assert (len(learnt), len(held_out), sum(label.is_positive for label in held_out)) == (54, 18, 9)
    assert not {wording_of(one.comment.text) for one in learnt} & {wording_of(one.comment.text) for one in held_out}
    assert [label.comment for label in held_out] == [label.comment for label in again]


def test_the_page_s_example_and_columns(read):
    page = (Path(__file__).parents[2] / "docs/adapting.md").read_text(encoding="utf-8")
    labels = read(re.search(r"```json\n(.*?)```", page, re.S)[1])
    assert [label.is_positive for label in labels.labelled] == [True, False, False]
    cells = re.findall(r"^\| (`.*?) \|", page.partition("## Training")[0], re.M)
    assert tuple(re.findall("`(.*?)`", "".join(cells))) == COLUMNS


def test_figures(read):
    figures = measure([0.7, 0.5, 0.9, 0.1], read("text,debt\na,1\nb,1\nc,0\nd,0").labelled, threshold=0.7)
    assert (figures, figures.f1) == (Figures(found=1, missed=1, false_alarms=1, brier=0.29), 0.5)


@pytest.mark.parametrize(
    ("after", "is_better"),
    [
        (Figures(5, 5, 6, 0.1), True),
        (Figures(5, 5, 6, 0.2), False),
        (Figures(10, 0, 0, 0.3), False),
        (Figures(0, 10, 0, 0.1), False),
        (Figures(10, 0, 12, 0.1), False),
    ],
)
def test_better_means_worse_by_no_measure(after, is_better):
    assert after.beats(Figures(5, 5, 6, 0.2)) == is_better
