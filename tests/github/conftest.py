import pytest
from fake import FakeGitHub
from world import World

from fessup.bot.github import action, api


@pytest.fixture
def github(repo, monkeypatch):
    """The fake GitHub. Waiting moves its clock and takes no time. Breaking one of its rules fails the test."""
    fake = FakeGitHub(repo)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(api, "sleep", fake.sleep)
    monkeypatch.setattr(api, "time", lambda: fake.clock)
    yield fake
    fake.close()
    assert fake.violations == []


@pytest.fixture
def world(github, tmp_path, capsys):
    def run_action(environment):
        capsys.readouterr()
        status = action.run(environment)
        return status, "".join(capsys.readouterr())

    return World(github, tmp_path, run_action)
