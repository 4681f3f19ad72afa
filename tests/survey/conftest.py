import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "The page's tests need chromium on PATH."
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page from a file, and fails the test if it logs an error or asks for anything else."""
    path, troubles = tmp_path / "page.html", []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "console": lambda message: troubles.append(message.text),
        "request": lambda request: request.url == path.as_uri() or troubles.append(request.url),
    }

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert troubles == []


@pytest.fixture
def page_of(fessup, show):
    def run(*args, status=0):
        done = fessup(*args, "--format", "html")
        assert done.status == status, done.err
        return show(done.out)

    return run


@pytest.fixture
def cells(tab):
    """The text in each row of a table, without its empty cells."""
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent).filter(Boolean))"
    return lambda section: tab.locator(f"{section} tbody tr").evaluate_all(script)


@pytest.fixture
def commit_on(repo, monkeypatch):
    def commit(day, files, message="Change"):
        with monkeypatch.context() as patch:
            for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
                patch.setenv(name, f"{day}T12:00:00Z")
            return repo.commit(files, message)

    return commit
