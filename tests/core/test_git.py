import os
import subprocess
from base64 import b64encode

import pytest

from fessup.bot import pipeline

TASK = "# TODO: retry\nsend()\n"
OTHER = "# TODO: page the results\nlist_all()\n"


def snapshot(repo):
    kept = [path for path in repo.path.rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in kept}


def test_a_renamed_folder_with_spaces_adds_nothing(change):
    run = change({"old app/a.py": TASK}, {"old app/a.py": None, "new app/a.py": TASK})
    assert (run.status, run.json["findings"]) == (0, [])


def test_any_path_is_reported_exactly_with_its_added_lines(repo):
    paths = ["größe/表.py", "x b/y.py", 'q"uo\\te.py', "tab\t.py", "new\nline/a.py", "-dash.py", ":(glob)*.py"]
    paths.append(os.fsdecode(b"latin\xe9.py"))
    base = repo.commit({path: f"x = {number}\n" for number, path in enumerate(paths)})
    head = repo.commit({path: f"x = {number}\n{TASK}" for number, path in enumerate(paths)})
    with pipeline.Repository(repo.path) as repository:
        report = pipeline.check(repository, pipeline.load_settings(repository, base, {}), base, head)
    assert {finding.path for finding in report.findings} == set(paths)
    assert report.added_lines == dict.fromkeys(paths, (range(2, 4),))


def test_added_lines_follow_renames_and_odd_line_ends(repo):
    body = "".join(f"a{number} = '\f\r'\n" for number in range(9))
    base = repo.commit({"old.py": body + "end()"})
    head = repo.commit({"old.py": None, "new.py": TASK + body + "end()\nmore()", "wide.py": OTHER.encode("utf-16")})
    with pipeline.Repository(repo.path) as repository:
        report = pipeline.check(repository, pipeline.load_settings(repository, base, {}), base, head)
    assert report.added_lines == {"new.py": (range(1, 3), range(12, 14)), "wide.py": ()}


def test_the_last_of_301_files_is_found(change):
    files = {f"f{number:03}.py": f"x = {number}\n" for number in range(300)}
    assert change({}, files | {"f300.py": "# TODO: retry\n"}).entries() == ["new f300.py:1"]


def test_no_arguments_check_the_branch_and_the_working_tree(repo, check):
    repo.commit({"old.py": TASK, "edited.py": "x = 1\n", ".gitignore": "ignored.py\n"})
    repo.branch("feature")
    repo.commit({"committed.py": OTHER})
    repo.write({"edited.py": "x = 1\n" + OTHER, "untracked.py": OTHER, "ignored.py": OTHER})
    assert check().entries() == ["new committed.py:1", "new edited.py:2", "new untracked.py:1"]


def test_the_default_branch_is_the_remote_s(repo, check, tmp_path, monkeypatch):
    repo.commit()
    repo.branch("release")
    repo.commit({"a.py": TASK})
    clone = repo.clone(tmp_path / "clone")
    clone.branch("feature")
    clone.commit({"b.py": OTHER})
    monkeypatch.chdir(clone.path)
    assert check().entries() == ["new b.py:1"]
    assert check("--base", "main").entries() == ["new a.py:1", "new b.py:1"]


def test_an_unclear_default_branch_is_asked_for(repo, check):
    repo.commit()
    repo.git("branch", "-m", "one")
    assert check().status == 0
    repo.branch("two")
    assert (check().status, "--base" in check().err) == (2, True)


def test_staged_reads_the_index(repo, check):
    repo.commit()
    repo.branch("feature")
    repo.commit({"committed.py": TASK})
    repo.write({"a.py": OTHER})
    repo.git("add", "a.py")
    repo.write({"a.py": "x = 1\n", "untracked.py": TASK})
    assert check("--staged").entries() == ["new a.py:1"]
    assert check("--staged", "--base", "main").entries() == ["new a.py:1", "new committed.py:1"]


def test_staging_a_merge_does_not_charge_what_it_brings(repo, check):
    repo.commit()
    repo.branch("feature")
    repo.commit({"a.py": "x = 1\n"})
    repo.switch("main")
    repo.commit({"theirs.py": TASK})
    repo.switch("feature")
    repo.git("merge", "--no-commit", "main")
    repo.write({"a.py": OTHER})
    repo.git("add", "a.py")
    assert check("--staged").entries() == ["new a.py:1", "(new theirs.py:1)"]


def test_the_first_commit(repo, check):
    repo.write({"a.py": TASK})
    assert check().entries() == ["new a.py:1"]
    repo.git("add", "a.py")
    assert check("--staged").entries() == ["new a.py:1"]
    repo.commit()
    assert check("--base", repo.git("hash-object", "-t", "tree", os.devnull)).entries() == ["new a.py:1"]


def test_a_base_that_moved_neither_charges_nor_credits(repo, check):
    repo.commit({"a.py": TASK})
    repo.branch("feature")
    repo.commit({"b.py": "x = 1\n"})
    repo.switch("main")
    repo.commit({"a.py": "done()\n", "c.py": OTHER})
    assert check("--head", "feature").json["findings"] == []
    repo.git("switch", "-q", "--detach")
    repo.git("merge", "-q", "--no-edit", "feature")
    assert check().json["findings"] == []


def test_a_squashed_parent_is_neither_charged_nor_credited_again(repo, check):
    repo.commit({"old.py": "# TODO: drop the shim\nshim()\n"})
    repo.branch("parent")
    repo.commit({"a.py": TASK, "old.py": "direct()\n"})
    repo.branch("child")
    repo.commit({"a.py": TASK.replace("send", "post") + OTHER})
    repo.switch("main")
    repo.git("merge", "--squash", "parent")
    repo.commit(message="Squash")
    assert check("--head", "child").entries() == ["(new a.py:1)", "new a.py:3", "(removed old.py:1)"]


def test_unrelated_histories_are_compared_directly(repo, check):
    repo.commit({"a.py": TASK})
    repo.git("checkout", "-q", "--orphan", "fresh")
    repo.commit({"b.py": OTHER})
    assert check().entries() == ["new b.py:1"]
    assert "no history" in check().json["notes"][0]


@pytest.fixture
def forked(repo):
    """A branch of two commits, and a main that has since paid off a task."""
    repo.commit({"paid.py": "# TODO: drop the shim\nshim()\n"})
    fork = repo.commit({"old.py": "# TODO: cap size\nfill()\n"})
    repo.branch("feature")
    repo.commit({"a.py": TASK})
    repo.commit({"b.py": OTHER})
    repo.switch("main")
    repo.commit({"paid.py": "direct()\n"})
    return fork


@pytest.mark.parametrize("flags", [(), ("--base", "main"), ("--base", "origin/main"), ("--base", "HEAD~2")])
def test_a_shallow_clone_fetches_what_it_lacks(repo, forked, check, tmp_path, monkeypatch, flags):
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--branch=feature")
    refs = clone.git("for-each-ref")
    monkeypatch.chdir(clone.path)
    assert check(*flags).entries() == ["new a.py:1", "new b.py:1"]
    assert clone.git("for-each-ref") == refs


def test_a_known_merge_base_spares_the_history(repo, forked, tmp_path):
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--branch=feature")
    with pipeline.Repository(clone.path) as repository:
        tip, head = (pipeline.fetch_commit(repository, name) for name in ("refs/heads/main", "feature"))
        report = pipeline.check(repository, pipeline.load_settings(repository, tip, {}), tip, head, forked)
        assert repository.resolve(repo.git("rev-parse", "feature~1")) is None
    assert [finding.path for finding in report.findings] == ["a.py", "b.py"]


@pytest.mark.parametrize("flags", [(), ("--head", "HEAD")])
def test_a_partial_clone_fetches_the_changed_files_together(repo, check, tmp_path, monkeypatch, flags):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({f"f{number}.py": f"{TASK}x = {number}\n" for number in range(9)})
    repo.branch("feature")
    repo.commit({f"f{number}.py": f"{TASK}y = {number}\n" for number in range(9)} | {"a.py": OTHER})
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    monkeypatch.chdir(clone.path)
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    packs = len(list(clone.path.glob(".git/objects/pack/*.pack")))
    assert check("--base", "main", *flags).entries() == ["new a.py:1"]
    assert len(list(clone.path.glob(".git/objects/pack/*.pack"))) == packs + 1


def test_an_unresolved_conflict_can_be_checked_but_not_as_staged(repo, check):
    repo.commit({"a.py": "x = 0\n"})
    repo.branch("feature")
    repo.commit({"a.py": "x = 1\n" + OTHER})
    repo.switch("main")
    repo.commit({"a.py": "x = 2\n" + TASK})
    repo.switch("feature")
    assert subprocess.run(["git", "merge", "main"], capture_output=True).returncode == 1
    assert check().entries() == ["new a.py:3", "(new a.py:7)"]
    assert "a.py has an unresolved conflict" in check("--staged").err


def test_a_full_clone_stays_full(repo, forked, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    later = repo.commit()
    with pipeline.Repository(clone.path) as repository:
        assert pipeline.fetch_commit(repository, "main") == later
    assert clone.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_shallow_clone_that_cannot_fetch_does_not_pass(repo, forked, check, tmp_path, monkeypatch):
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--branch=feature", "--no-single-branch")
    clone.git("remote", "set-url", "origin", tmp_path / "gone")
    monkeypatch.chdir(clone.path)
    run = check("--base", "origin/main")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert "fetch-depth: 0" in run.err


def test_a_token_goes_only_to_its_server_and_is_not_saved(repo):
    with pipeline.Repository(repo.path, "secret", "https://git.example.com") as repository:
        sent = repository.ask("config", "--get-urlmatch", "http.extraheader", "https://git.example.com/a/b")
        assert repository.ask("config", "--get-urlmatch", "http.extraheader", "https://other.example.com/a") is None
    assert sent == "Authorization: basic " + b64encode(b"x-access-token:secret").decode()
    assert "extraheader" not in repo.git("config", "--list")


def test_a_linked_worktree_and_a_subfolder(repo, check, tmp_path, monkeypatch):
    repo.commit({"deep/x.py": "x = 1\n"})
    repo.git("worktree", "add", "-q", "-b", "feature", tmp_path / "linked")
    (tmp_path / "linked/a.py").write_text(TASK)
    monkeypatch.chdir(tmp_path / "linked/deep")
    assert check().entries() == ["new a.py:1"]


def test_a_bare_repository_needs_a_head(repo, forked, check, tmp_path, monkeypatch):
    monkeypatch.chdir(repo.clone(tmp_path / "bare", "--bare").path)
    assert check("--head", "feature").entries() == ["new a.py:1", "new b.py:1"]
    assert (check().status, "--head" in check().err) == (2, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("committed", [False, True])
def test_links_and_submodules_are_not_followed(repo, check, fessup, tmp_path, committed):
    base = repo.commit({"was_file.py": "x = 1\n"})
    (tmp_path / "outside.py").write_text(TASK)
    (repo.path / "was_file.py").unlink()
    for name in ("link.py", "was_file.py"):
        (repo.path / name).symlink_to(tmp_path / "outside.py")
    type(repo).create(repo.path / "inner").commit({"a.py": TASK})
    if committed:
        repo.commit()
    for run in (check("--base", base), fessup("scan", "--format", "json")):
        assert run.json["findings"] == []
        assert run.skipped == {"inner": "submodule", "link.py": "symbolic link", "was_file.py": "symbolic link"}


def test_a_user_s_git_settings_change_nothing_and_run_nothing(repo, check, tmp_path):
    base = repo.commit({".gitattributes": "*.py diff=odd\n", "sub/a.py": "x = 1\n"})
    trap = f"touch {tmp_path}/ran"
    options = {"diff.external": trap, "diff.odd.textconv": trap, "color.ui": "always", "diff.noprefix": "true"}
    repo.commit({"sub/a.py": "x = 1\n" + TASK})
    for key, value in (options | {"diff.relative": "true", "core.abbrev": "5", "core.fsmonitor": trap}).items():
        repo.git("config", key, value)
    assert check("--base", base).entries() == check("--base", base, "--head", "HEAD").entries() == ["new sub/a.py:2"]
    assert not (tmp_path / "ran").exists()


def test_a_check_alters_nothing_and_passes_over_touched_files(repo, check):
    repo.commit({"a.py": TASK, "vendor/b.py": TASK})
    repo.write({"new.py": OTHER})
    os.utime(repo.path / "vendor/b.py", (1, 1))
    before = snapshot(repo)
    assert (check().entries(), check().skipped) == (["new new.py:1"], {})
    assert snapshot(repo) == before


def test_sha256_repositories(repo, check, tmp_path, monkeypatch):
    repo.git("init", "-q", "-b", "main", "--object-format=sha256", tmp_path / "long")
    other = type(repo)(tmp_path / "long")
    base = other.commit({"a.py": "x = 1\n"})
    other.commit({"a.py": TASK})
    monkeypatch.chdir(other.path)
    assert check("--base", base, "--head", "HEAD").entries() == ["new a.py:1"]


def test_a_checkout_of_another_user_is_named(repo, check, monkeypatch):
    repo.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    run = check()
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert "another user owns it" in run.err
    assert "safe.directory" in run.err


def test_a_damaged_clone_does_not_pass(repo, check):
    base = repo.commit()
    repo.commit({"a.py": TASK})
    blob = repo.git("rev-parse", "HEAD:a.py")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    run = check("--base", base, "--head", "HEAD")
    assert (run.status, run.out) == (2, "")
    assert "a.py" in run.err
