import re
from pathlib import Path

import pytest

from fessup.bot import settings
from fessup.bot.judge import DEBT_THRESHOLD, UNHELPFUL_THRESHOLD
from fessup.bot.ledger.tickets import ticket_in
from fessup.model.errors import FessupError

TASK = "# TODO: retry\nsend()\n"
PAGE = (Path(__file__).parents[2] / "docs/settings.md").read_text()


def load(text, name="fessup.toml", /, **overrides):
    return settings.load({name: text.encode() if isinstance(text, str) else text}.get, overrides)


def test_the_page_lists_every_setting_as_it_is():
    rows = re.findall(r"^\| `([a-z-]+)` \| (.*?) \| (.*?) \|$", PAGE, re.M)
    thresholds = {"debt-threshold": DEBT_THRESHOLD, "unhelpful-threshold": UNHELPFUL_THRESHOLD}
    assert [name for name, _, _ in rows] == list(settings.SETTINGS)
    for name, default, meaning in rows:
        setting = settings.SETTINGS[name]
        unset = "the model's own" if name in thresholds else "none"
        assert default == (unset if setting.default in (None, ()) else f"`{str(setting.default).lower()}`")
        assert meaning.startswith(setting.metadata["help"])


def test_the_page_s_examples_load():
    examples = re.findall(r"```toml\n(.*?)```", PAGE, re.S)
    assert examples
    for example in examples:
        assert load(example, "pyproject.toml" if "[tool." in example else "fessup.toml") != settings.Settings()


def test_flags_beat_the_file_and_an_empty_one_is_unset():
    loaded = load('budget = 1\ntags = ["DEBT"]\nname = "api"', budget="0", tags="LATER, SOON\nNOW", name=" ")
    assert (loaded.budget, loaded.tags, loaded.name) == (0, ("LATER", "SOON", "NOW"), "api")


def test_fessup_toml_beats_pyproject():
    files = {"fessup.toml": b"budget = 1", "pyproject.toml": b"[tool.fessup]\nbudget = 2"}
    assert settings.load(files.get).budget == 1
    assert load(files["pyproject.toml"], "pyproject.toml").budget == 2
    assert load("not toml", "pyproject.toml") == settings.Settings()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding):
    assert load("budget = 3\r\n".encode(encoding)).budget == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budgte = 1", "Did you mean 'budget'?"),
        ("unhelpful_budget = 1", "Did you mean 'unhelpful-budget'?"),
        ("zzz = 1", "The settings are: budget,"),
        ("budget = -1", "a whole number"),
        ("budget = true", "a whole number"),
        ("budget = 1.5", "a whole number"),
        ("debt-threshold = 7", "at most 1"),
        ("debt-threshold = nan", "at most 1"),
        ("exclude = [1]", "a list of strings"),
        ('exclude = ["*.{js,ts}"]', "each glob on its own"),
        ('ignore-kinds = ["desing"]', "one of design"),
        ('tags = ["a b"]', "single words"),
        ('inline = "yes"', "one of always"),
        ("[path-budgets]\npay = -1", "a whole number for each glob"),
        ("budget = ", "not valid TOML"),
        pytest.param("budget = " + "[" * 5000, "not valid TOML", id="nested"),
        ('[path-budgets]\n"pay/" = 3\nbudget = 0', "Move it above that line"),
        (r"include = ['src\app']", "/ between folders"),
        (r"include = ['src\*.py']", "/ between folders"),
        ('include = ["../src"]', "start at the repository's root"),
        ('include = ["!old/"]', "only takes files back out"),
        ('[path-budgets]\n"!old/" = 0', "for each glob"),
    ],
)
def test_a_mistake_is_named_with_its_fix(text, message):
    with pytest.raises(FessupError, match=re.escape(message)) as caught:
        load(text)
    assert "fessup.toml" in str(caught.value)


def test_no_budget_reports_and_passes(branch):
    run = branch({}, {"a.py": TASK})
    assert (run.status, run.entries()) == (0, ["new a.py:1"])


def test_a_change_cannot_raise_its_budget_or_exclude_itself(branch):
    run = branch({"fessup.toml": "budget = 0"}, {"fessup.toml": 'budget = 9\nexclude = ["*.py"]', "a.py": TASK})
    assert run.status == 1
    assert "only after it is merged" in run.json["notes"][0]


def test_other_edits_to_pyproject_bring_no_note(branch):
    table = "[tool.fessup]\nbudget = 0\n"
    assert branch({"pyproject.toml": table}, {"pyproject.toml": table + "[tool.other]\n"}).json["notes"] == []


def test_settings_come_from_the_tip_and_not_the_merge_base(repo, branch, fessup):
    assert branch({"fessup.toml": "budget = 0"}, {"a.py": TASK}).status == 1
    repo.switch("main")
    repo.commit({"fessup.toml": "budget = 1"})
    assert fessup("check", "--head", "feature").status == 0


def test_a_change_that_would_break_the_settings_is_refused(branch):
    run = branch({}, {"fessup.toml": "budgte = 1"})
    assert (run.status, "Did you mean" in run.err) == (2, True)


def test_broken_settings_let_only_their_repair_through(repo, branch, fessup):
    assert branch({"fessup.toml": "budgte = 1"}, {"fessup.toml": "budget = 1"}).status == 0
    repo.commit({"a.py": TASK})
    assert "on the base branch" in fessup("check").err


def test_a_path_budget_holds_beside_the_overall_one(branch):
    rules = {"fessup.toml": 'budget = 5\n[path-budgets]\n"pay/" = 0\n"web/**" = 1\n'}
    run = branch(rules, {"pay/a.py": TASK, "web/a.py": TASK})
    counts = [(each["scope"], each["net"], each["over"]) for each in run.json["tallies"] if each["category"] == "debt"]
    assert (run.status, counts) == (1, [(None, 2, False), ("pay/", 1, True), ("web/**", 1, False)])


@pytest.mark.parametrize("flags", [("--unhelpful-budget", "0"), ("--unhelpful-path-budgets", "*.py=0")])
def test_unhelpful_comments_have_their_own_budgets(branch, flags):
    assert branch({}, {"a.py": "# Create the client\nclient = Client()\n"}, "--budget", "0", *flags).status == 1


def test_a_threshold_moves_the_line(branch, fessup):
    run = branch({}, {"a.py": "# ugly temporary workaround, remove it later\nsleep(1)\n" + TASK})
    score = next(each["score"] for each in run.json["findings"] if each["category"] == "debt" and not each["tag"])
    assert len(fessup("check", "--format", "json", "--debt-threshold", score).entries()) == 2
    assert len(fessup("check", "--format", "json", "--debt-threshold", 1).entries()) == (2 if score == 1 else 1)


def test_extra_tags(branch):
    run = branch({"fessup.toml": 'tags = ["LATER"]'}, {"a.py": "# LATER: 0 means no limit\nsize = 0\n"})
    assert [each["tag"] for each in run.json["findings"] if each["category"] == "debt"] == ["LATER"]


def test_ignored_kinds_are_counted_as_suppressed(branch):
    run = branch({}, {"a.py": TASK}, "--budget", "0", "--ignore-kinds", ",".join(settings.KINDS))
    assert (run.status, run.json["findings"]) == (0, [])
    assert {each["line"] for each in run.json["suppressed"]} == {1}


def test_debt_with_a_ticket_is_neither_charged_nor_credited(branch):
    tasks = "# TODO: PAY-7 retry\na()\n# TODO(#7): page\nb()\n# TODO: sort\n# https://example.com/o/r/issues/7\nc()\n"
    before = {"old.py": "# TODO(#1): drop the shim\nshim()\n"}
    run = branch(before, {"old.py": None, "a.py": tasks + "# TODO: cap\nd()\n"}, "--ticket-is-free")
    assert run.entries() == ["(new a.py:1)", "(new a.py:3)", "(new a.py:5)", "new a.py:8", "(removed old.py:1)"]
    tickets = [each["ticket"] for each in run.json["findings"] if each["category"] == "debt"]
    assert tickets == ["PAY-7", "#7", "https://example.com/o/r/issues/7", None, "#1"]


@pytest.mark.parametrize(
    "text", ["use UTF-8", "drop SHA-256", "colour #333", "use #00ff00", "see step #2", "N-1 rows", "our #1 priority"]
)
def test_what_only_looks_like_a_ticket(text):
    assert ticket_in(f"TODO: {text}") is None


@pytest.mark.parametrize("glob", [".", "./app", r"app/\[id\].py", "*.py,!old/"])
def test_a_glob_as_people_write_it_includes_the_file(branch, glob):
    assert branch({}, {"app/[id].py": TASK}, "--include", glob).entries() == ["new app/[id].py:1"]


@pytest.mark.parametrize(("target", "status"), [("config/tools.toml", 1), ("gone.toml", 0), ("../outside.toml", 0)])
def test_a_linked_settings_file_is_followed_within_the_repository(repo, branch, target, status):
    (repo.path / "pyproject.toml").symlink_to(target)
    run = branch({"config/tools.toml": "[tool.fessup]\nbudget = 0"}, {"a.py": TASK})
    assert (run.status, run.entries()) == (status, ["new a.py:1"])


def test_a_tag_need_not_be_ascii(branch):
    source = "# DÉFI: retry\nsend()\n# défi: page\nread()\n# DÉFIÉ: no tag\nwait()\n"
    findings = branch({}, {"a.py": source}, "--tags", "DÉFI").json["findings"]
    assert [each["line"] for each in findings if each["tag"] and each["category"] == "debt"] == [1, 3]
