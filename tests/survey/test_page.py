"""The page in a real browser, from reports made by hand."""

import re

import pytest

from fessup.bot.outputs import render
from fessup.bot.report import Finding, Report
from fessup.bot.survey.facts import Sample, Survey

DAY = 24 * 3600
NOW = 20_000 * DAY


def finding(path, line=1, text="TODO: batch", kind="design", **changes):
    usual = {"category": "debt", "status": "existing", "counted": False, "tag": "TODO", "score": 1.0}
    usual |= {"evidence": ("TODO",), "fingerprint": f"{path}:{line}"}
    return Finding(path, line, line, kind=kind, text=text, **usual | changes)


def html(*findings, project="shop", **survey):
    return render(Report(findings, "weights", survey=Survey(project, NOW, **survey)), "html")


def places(page):
    return page.locator(".is-path").evaluate_all("cells => cells.map(cell => cell.firstChild.textContent)")


@pytest.fixture
def shop(show):
    findings = (
        finding("pay/tax.py", 9, "flat rate for now", "requirement", tag=None, score=0.8, evidence=("for now",)),
        finding("pay/tax.py", 10, ticket="#7"),
        finding("pay/card.py", 2, "x = 1", "dead", category="unhelpful", tag=None, score=0.9),
        finding("web/app.js", 3, "FIXME: leaks", "defect", tag="FIXME"),
    )
    written = {"pay/tax.py:9": NOW - 900 * DAY, "pay/tax.py:10": NOW - 3 * DAY, "web/app.js:3": NOW - 100 * DAY}
    samples = (
        Sample(NOW - 365 * DAY, "a" * 40, {"design": 5}),
        Sample(NOW, "b" * 40, {"design": 1, "defect": 1, "requirement": 1}),
    )
    return show(html(*findings, written=written, samples=samples, churn={"pay/tax.py": 4, "web/app.js": 9}))


def test_totals_trend_and_hotspots(shop, cells):
    assert shop.locator(".tile b").all_inner_texts() == ["3", "1", "1", "3 months", "1"]
    assert [row for row in cells("#kinds") if row[1] != "0"] == [
        ["Design debt", "1"],
        ["Known defect", "1"],
        ["Unfinished work", "1"],
        ["Commented-out code", "1"],
    ]
    assert cells("#folders") == [["pay/", "2", "1"], ["web/", "1", "0"]]
    assert cells("#hotspots") == [["web/app.js", "1", "9"], ["pay/tax.py", "2", "4"]]
    assert shop.inner_text("#trend") == "Down 2 since 2023-10-05."
    assert shop.get_attribute("polygon.design", "points") == "0.0,0.0 100.0,80.0 100.0,100.0 0.0,100.0"
    assert cells("#table")[2] == ["tax.py:9pay/", "flat rate for now", "Unfinished work", "80%", "2.5 years"]
    assert shop.locator("mark").all_inner_texts() == ["TODO", "for now"]


def test_filters_combine_and_clear(shop):
    shop.fill("[name=words]", "PAY now")
    assert places(shop) == ["tax.py:9"]
    shop.click("#clear")
    shop.select_option("[name=kind]", "debt")
    shop.select_option("[name=folder]", "pay/")
    assert places(shop) == ["tax.py:10", "tax.py:9"]
    shop.select_option("[name=marker]", "with")
    assert places(shop) == ["tax.py:10"]
    shop.click("#hotspots >> text=web/app.js")
    assert (places(shop), shop.inner_text("#count")) == (["app.js:3"], "1 of 4 findings in web/app.js")
    shop.click("#clear")
    assert len(places(shop)) == 4


def test_sorting_is_numeric_and_leaves_unknown_ages_last(shop):
    shop.click("[data-key=path] button")
    assert places(shop) == ["card.py:2", "tax.py:9", "tax.py:10", "app.js:3"]
    shop.click("[data-key=age] button")
    assert places(shop) == ["tax.py:9", "app.js:3", "tax.py:10", "card.py:2"]
    shop.click("[data-key=age] button")
    assert places(shop) == ["tax.py:10", "app.js:3", "tax.py:9", "card.py:2"]
    assert shop.locator("[aria-sort]").evaluate_all("all => all.map(each => each.ariaSort)") == ["ascending"]


def test_the_keyboard_is_enough(shop):
    def press(*keys):
        for key in keys:
            shop.keyboard.press(key)

    press("Tab", "Tab", "Enter")
    assert shop.is_visible("#history table")
    press("Tab", "Tab", "Enter")
    assert places(shop) == ["app.js:3"]
    press(*["Tab"] * 5, "Enter", "Tab", "Space")
    assert places(shop) == ["card.py:2", "tax.py:9", "tax.py:10", "app.js:3"]
    assert shop.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_themes_are_legible(shop, scheme):
    def luminance(selector, style):
        colour = shop.locator(selector).first.evaluate(f"each => getComputedStyle(each).{style}")
        channels = [((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour)]
        return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    shop.emulate_media(color_scheme=scheme)
    assert (luminance("body", "backgroundColor") > 0.5) == (scheme == "light")
    for text, ground in (("h2", ".card"), ("footer", "body"), ("summary", ".card"), ("mark", "mark")):
        darker, lighter = sorted([luminance(text, "color"), luminance(ground, "backgroundColor")])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, text


def test_nothing_overflows_a_phone(shop, show):
    shop.set_viewport_size({"width": 360, "height": 700})
    assert shop.evaluate("document.documentElement.scrollWidth") == 360
    path = "deep/" * 30 + "x" * 200 + ".py"
    page = show(html(finding(path, text="y" * 300), project="z" * 90, churn={path: 2}))
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_text_stays_text(show, cells):
    text = """</script><b id="made">&amp;</b> <!--<script> {{ 7 * 7 }} "' $& (a+ ##[error]"""
    path = """<b id="made">'&lt;/"><b id="made">.py"""
    source = html(finding(path, text=text, evidence=("(a+", "</script>")), project=text, churn={path: 2}, gaps=(text,))
    page = show(source)

    assert "##[" not in source
    assert page.locator("#made").count() == 0
    assert page.text_content(".is-text") == text
    assert page.locator("mark").all_inner_texts() == ["</script>", "(a+"]
    assert cells("#hotspots")[0][0] == path
    for section in ("#hotspots", "#folders"):
        page.click(f"{section} button")
        assert len(places(page)) == 1


def test_a_path_that_is_not_unicode_is_shown_escaped(show):
    assert places(show(html(finding("caf\udce9.py")))) == ["caf\\udce9.py:1"]


def test_a_long_comment_opens_at_its_evidence_and_unfolds(show):
    text = "word " * 14_000 + "for now"
    page = show(html(finding("a.py", text=text, evidence=("for now",))))
    assert page.inner_text("mark") == "for now"
    assert len(page.inner_text(".is-text p")) < 400
    page.click("text=Show all")
    assert page.text_content(".is-text p") == text


def test_ten_thousand_findings_make_a_small_document(show, cells):
    many = [finding(f"part{n % 40}/file{n % 1000}.py", n + 1, f"TODO: task {n}.") for n in range(10_000)]
    page = show(html(*many))

    assert page.inner_text("#count") == "10,000 of 10,000 findings, showing the first 50"
    assert page.locator("*").count() < 1500
    assert cells("#folders")[-1] == ["31 other folders", "7,750", "0"]
    page.click("#more")
    assert (len(places(page)), page.evaluate("document.activeElement.sectionRowIndex")) == (100, 50)
    page.fill("[name=words]", "9999.")
    assert (places(page), page.is_visible("#more")) == (["file999.py:10000"], False)


def test_no_findings(show):
    page = show(render(Report((), "weights"), "html"))
    assert page.inner_text(".empty") == "No debt and no unhelpful comments were found."
    assert "with the model weights" in page.inner_text("footer")
