"""The page in a real browser, from real repositories."""

import shutil
import time
from datetime import UTC, datetime

import pytest

from fessup.model.scorer import Scorer

RETRY = "# TODO: retry on timeout\nsend()\n"
ROUND = "# FIXME: wrong rounding\ntotal()\n"
CACHE = "# TODO: cache the rates\nload()\n"
PADDING = "".join(f"value_{number} = {number}\n" for number in range(20))


@pytest.fixture
def shop(repo, commit_on, monkeypatch):
    commit_on("2020-01-01", {"pay/old.py": RETRY + PADDING, "vendor/lib.py": ROUND})
    commit_on("2023-01-01", {"pay/old.py": RETRY + PADDING + "a = 1\n", "web/my app.py": CACHE})
    commit_on("2024-02-01", {"pay/old.py": RETRY + PADDING + ROUND})
    commit_on("2024-03-01", {"pay/old.py": None, "pay/tax.py": RETRY + PADDING + ROUND})
    commit_on("2024-12-22", {"pay/tax.py": "import os\n" + RETRY + PADDING + ROUND})
    repo.git("remote", "add", "origin", "https://name:s3cret@github.com/acme/shop.git")
    monkeypatch.setattr(time, "time", datetime(2025, 1, 1, 12, tzinfo=UTC).timestamp)
    return repo


def totals(cells):
    return [(row[0], int(row[2])) for row in cells("#history")]


def by_place(page, value):
    script = f"rows => rows.map(row => [row.cells[0].firstChild.textContent, {value}])"
    page.select_option("[name=kind]", "debt")
    return dict(page.locator("#table tbody tr").evaluate_all(script))


def ages(page):
    return by_place(page, "row.querySelector('.is-age').textContent")


def links(page):
    return by_place(page, "row.querySelector('a')?.href ?? null")


def test_history_ages_hotspots_and_links(shop, page_of, cells):
    shop.git("config", "blame.ignoreRevsFile", "missing")
    page = page_of("scan")

    assert page.inner_text("h1") == "acme/shop"
    assert totals(cells) == [
        ("2020-01-01", 1),
        ("2023-01-01", 2),
        ("2024-02-01", 3),
        ("2024-03-01", 3),
        ("2024-12-22", 3),
    ]
    assert cells("#hotspots") == [["pay/tax.py", "2", "2"]]
    assert ages(page) == {"tax.py:2": "5.0 years", "tax.py:24": "11 months", "my app.py:1": "2.0 years"}
    head = shop.git("rev-parse", "HEAD")
    assert links(page)["my app.py:1"] == f"https://github.com/acme/shop/blob/{head}/web/my%20app.py#L1"
    assert "s3cret" not in page.content()
    assert page.locator(".banner").count() == 0


def test_history_scores_each_text_once_and_only_for_debt(shop, fessup, monkeypatch):
    shop.commit({"gone.py": "# TODO: remove this file\nrun()\n"})
    shop.commit({"gone.py": None})
    asked = {"debt": [], "unhelpful": []}
    debt, unhelpful = Scorer.debt, Scorer.unhelpful
    monkeypatch.setattr(Scorer, "debt", lambda self, all, *rest: asked["debt"].extend(all) or debt(self, all, *rest))
    monkeypatch.setattr(Scorer, "unhelpful", lambda self, all: asked["unhelpful"].extend(all) or unhelpful(self, all))

    assert fessup("scan", "--format", "html").status == 0
    present = ["FIXME: wrong rounding", "TODO: cache the rates", "TODO: retry on timeout"]
    assert sorted(asked["debt"]) == sorted([*present, "TODO: remove this file"])
    assert sorted(comment.text for comment in asked["unhelpful"]) == present


def test_paths_settings_and_samples_shape_the_history(shop, page_of, cells, monkeypatch):
    page_of("scan", "--exclude", "web/", "--samples", "3")
    assert totals(cells) == [("2020-01-01", 1), ("2024-12-22", 2)]
    monkeypatch.chdir("web")
    assert "In web" in page_of("scan").inner_text("header")
    assert [total for _, total in totals(cells)] == [0, 1, 1, 1, 1]
    assert page_of("scan", "--samples", "0").locator("#history").count() == 0


def test_uncommitted_work_is_charted_and_has_no_link_to_a_wrong_line(shop, page_of, cells):
    shop.write({"web/my app.py": "\n\n" + CACHE, "fresh.py": ROUND})
    page = page_of("scan")

    assert cells("#history")[-1][:3] == ["2025-01-01", "local", "4"]
    assert [place for place, link in links(page).items() if link] == ["tax.py:2", "tax.py:24"]
    assert (ages(page)["my app.py:3"], ages(page)["fresh.py:1"]) == ("2.0 years", "unknown")


def test_a_shallow_clone_invents_no_age(shop, page_of, cells, tmp_path):
    page = page_of("scan", shop.clone(tmp_path / "four", "--depth=4").path)
    assert "shallow" in page.inner_text(".banner")
    assert ages(page) == {"tax.py:2": "unknown", "tax.py:24": "11 months", "my app.py:1": "unknown"}
    assert (totals(cells)[0], page.locator("[data-days]").count()) == (("2023-01-01", 2), 0)

    page = page_of("scan", shop.clone(tmp_path / "one", "--depth=1").path)
    assert page.locator("#history, #hotspots, .is-age, #table a").count() == 0
    assert page.inner_text(".tile b") == "3"


def test_a_partial_clone_fetches_nothing(shop, page_of, tmp_path):
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone(tmp_path / "partial", "--filter=blob:none")
    before = clone.git("count-objects", "-v")
    assert "partial" in page_of("scan", clone.path).inner_text(".banner")
    assert clone.git("count-objects", "-v") == before


def test_without_a_commit_or_without_git(repo, page_of):
    repo.write({"a.py": RETRY})
    for _ in range(2):
        page = page_of("scan")
        assert "no git history" in page.inner_text(".banner")
        assert links(page) == {"a.py:1": None}
        shutil.rmtree(repo.path / ".git", ignore_errors=True)


def test_a_check_gives_its_verdict_and_links_each_side(shop, page_of):
    base = shop.git("rev-parse", "HEAD")
    head = shop.commit({"web/my app.py": None, "a.py": "# HACK: skip locking\nx()\n\n# TODO: log errors\ny()\n"})
    page = page_of("check", "--base", base, "--head", head, "--budget", "0", status=1)

    assert page.inner_text("#verdict").startswith("Over budget: 2 new debt comments, 1 paid off, budget 0")
    assert page.inner_text(".tile b") == "2"
    statuses = by_place(page, "row.querySelector('.is-status').textContent")
    assert statuses == {"a.py:1": "new", "a.py:4": "new", "my app.py:1": "removed"}
    assert (head in links(page)["a.py:1"], base in links(page)["my app.py:1"]) == (True, True)


def test_a_check_totals_only_what_it_charges(shop, page_of):
    shop.write({"a.py": "# TODO(#7): log errors\nx()\n\n# HACK: skip locking\ny()\n"})
    page = page_of("check", "--ticket-is-free")
    assert (page.inner_text(".tile b"), "1 new debt comment," in page.inner_text("#verdict")) == ("1", True)
    assert "not counted" in by_place(page, "row.querySelector('.is-status').textContent")["a.py:1"]


def test_a_staged_line_gets_no_link(shop, page_of):
    shop.write({"web/my app.py": ROUND + CACHE})
    shop.git("add", ".")
    shop.write({"web/my app.py": CACHE})
    assert links(page_of("check", "--staged")) == {"my app.py:1": None}
