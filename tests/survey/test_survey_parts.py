import pytest
from hypothesis import given
from hypothesis import strategies as st

from fessup.bot.repo.repository import Repository
from fessup.bot.survey import chart, folders, past
from fessup.bot.survey.facts import Sample
from fessup.bot.survey.links import site_of

GITHUB = "https://github.com/acme/shop/blob/C/a.py#L3"


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("https://github.com/acme/shop", GITHUB),
        ("https://github.com/acme/shop.git/", GITHUB),
        ("https://token@github.com/acme/shop.git?access_token=secret#secret", GITHUB),
        ("git@github.com:acme/shop.git", GITHUB),
        ("ssh://git@ssh.github.com:443/acme/shop.git", GITHUB),
        ("git://github.com/acme/shop.git", GITHUB),
        ("https://gitlab-ci-token:secret@gitlab.com/a/b/c.git", "https://gitlab.com/a/b/c/-/blob/C/a.py#L3"),
        ("http://code:8080/a/b.git", "http://code:8080/a/b/blob/C/a.py#L3"),
        ("git@bitbucket.org:a/b.git", "https://bitbucket.org/a/b/src/C/a.py#lines-3"),
        ("https://codeberg.org/a/b", "https://codeberg.org/a/b/src/commit/C/a.py#L3"),
        ("https://dev.azure.com/a/b/_git/c", None),
        ("work:acme/shop.git", None),
        ("/srv/git/shop.git", None),
        ("../shop", None),
        ("C:/code/shop", None),
        ("file:///srv/shop", None),
        ("javascript://example.com/%0Aalert(1)", None),
        ("", None),
    ],
)
def test_links_follow_the_remote(remote, link):
    site = site_of(remote)
    assert (site and site.link("C", "a.py", 3)) == link


@given(st.text("ab1:/@?#%. \\\n"))
def test_no_password_reaches_a_link(password):
    assert site_of(f"https://name:{password}@github.com/acme/shop.git").link("C", "a.py", 3) == GITHUB


def test_a_notebook_is_linked_as_source():
    assert site_of("git@github.com:a/b").link("C", "#1?.ipynb", 3).endswith("/C/%231%3F.ipynb?plain=1#L3")


def test_a_folder_with_most_of_the_debt_is_split():
    weights = {"src/main/pay/a.py": 3, "src/main/pay/b/c.py": 0, "src/main/web/a.py": 4, "src/main/a.py": 1, "a.py": 1}
    assert folders.group(weights) == {
        "src/main/pay/a.py": "src/main/pay/",
        "src/main/pay/b/c.py": "src/main/pay/",
        "src/main/web/a.py": "src/main/web/",
        "src/main/a.py": "src/main/*",
        "a.py": "*",
    }


@given(st.dictionaries(st.from_regex(r"(a/|ab/|b/){0,4}[ab]\.py", fullmatch=True), st.integers(0, 9)))
def test_a_folder_holds_exactly_the_files_that_its_name_says(weights):
    grouped = folders.group(weights)
    assert grouped.keys() == weights.keys()
    for name in set(grouped.values()):
        under = {path for path in weights if path.startswith(name.removesuffix("*"))}
        named = {path for path in under if name.endswith("/") or path.count("/") == name.count("/")}
        assert named == {path for path in weights if grouped[path] == name}


@given(st.lists(st.integers(0, 10**12), min_size=1).map(sorted), st.integers(0, 6))
def test_samples_are_few_in_order_and_fit_the_chart(times, most):
    commits = [past.Commit(time, f"{number:04}") for number, time in enumerate(times)]
    chosen = past.spread_over_time(commits, most)
    assert len(chosen) <= most and chosen == sorted(set(chosen))
    if most > 1 and len(commits) > 1:
        assert (chosen[0], chosen[-1]) == (commits[0], commits[-1])
        drawn = chart.draw([Sample(*each, {"design": each.time % 977 + 1}) for each in chosen], ["design"])
        positions = [value for point in drawn.points for value in point[1:]] + [x for _, x in drawn.dates]
        assert all(0 <= value <= 100 for value in positions)


@pytest.mark.parametrize("wrong", ["1971-01-01", "2090-01-01"])
def test_one_wrong_clock_does_not_stretch_the_history(repo, commit_on, wrong):
    for day in ("2020-01-01", "2021-01-01", wrong, "2023-01-01", "2024-01-01"):
        tip = commit_on(day, {})
    with Repository(repo.path) as repository:
        years = [chart.day(commit.time).year for commit in past.main_line(repository, tip)]
    assert (years[0], years[-1], years) == (2020, 2024, sorted(years))
