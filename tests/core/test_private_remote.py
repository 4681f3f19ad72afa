"""A private repository over HTTP, checked out one commit deep and without saved credentials."""

from base64 import b64encode
from pathlib import Path

import pytest

from fessup.bot import pipeline
from fessup.model.errors import FessupError

TOKEN = "ghs_secret"


@pytest.fixture
def server(repo, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "github")
    from fake import FakeGitHub

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    github = FakeGitHub(repo)
    github.tokens = {TOKEN: {}}
    yield github
    github.close()


@pytest.fixture
def checkout(repo, server, tmp_path):
    repo.commit({"paid.py": "# TODO: drop the shim\nshim()\n"})
    repo.branch("feature")
    repo.commit({"a.py": "# TODO: retry\nsend()\n"})
    repo.commit({"b.py": "# TODO: page the results\nlist_all()\n"})
    repo.switch("main")
    repo.commit({"paid.py": "direct()\n"})
    clone = repo.clone(tmp_path / "checkout", "--depth=1", "--branch=feature")
    clone.git("remote", "set-url", "origin", f"{server.url}/octo-org/shop.git")
    return clone


def charged(checkout, token, server_url):
    with pipeline.Repository(checkout.path, token, server_url) as repository:
        tip, head = pipeline.fetch_commit(repository, "refs/heads/main"), checkout.git("rev-parse", "HEAD")
        report = pipeline.check(repository, pipeline.load_settings(repository, tip, {}), tip, head)
    return [(finding.status, finding.path) for finding in report.findings if finding.category == "debt"]


def header(token):
    return b64encode(f"x-access-token:{token}".encode()).decode()


def test_the_token_fetches_the_history_and_is_not_saved(checkout, server):
    assert charged(checkout, TOKEN, server.url) == [("new", "a.py"), ("new", "b.py")]
    saved = b"".join(path.read_bytes() for path in checkout.path.rglob("*") if path.is_file())
    assert TOKEN.encode() not in saved
    assert header(TOKEN).encode() not in saved


@pytest.mark.parametrize(("persisted", "given"), [(TOKEN, TOKEN), ("ghs_expired", TOKEN), (TOKEN, None)])
def test_persisted_credentials_are_never_sent_beside_the_token(checkout, server, persisted, given):
    checkout.git("config", f"http.{server.url}/.extraheader", f"AUTHORIZATION: basic {header(persisted)}")
    assert charged(checkout, given, server.url) == [("new", "a.py"), ("new", "b.py")]


@pytest.mark.parametrize(("token", "suffix"), [(None, ""), ("ghs_wrong", ""), (TOKEN, "/elsewhere")])
def test_a_refused_fetch_names_the_fix_and_not_the_token(checkout, server, token, suffix):
    with pytest.raises(FessupError, match="Give git access to the remote") as refusal:
        charged(checkout, token, server.url + suffix)
    assert "ghs_" not in str(refusal.value)
