"""Finds the model that the `model` setting names. For a check, it comes from where the change cannot reach."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath

from fessup.bot import settings as settings_file
from fessup.bot.files import MAX_FILE_BYTES, File
from fessup.bot.repo import changes
from fessup.bot.repo.comparison import Comparison
from fessup.bot.repo.repository import Repository
from fessup.model.errors import FessupError
from fessup.model.weights_folder import ATTRIBUTES, MANIFEST, MAX_MODEL_FILE_BYTES, MODEL_FILES, Weights

_ON_BASE = " on the base branch"
_AFTER_CHANGE = " after this change"
_NAMES_OF_A_REPAIR = {MANIFEST, ATTRIBUTES, *MODEL_FILES, *settings_file.FILES}
_PLACES_OF_A_REPAIR = (".github/workflows/", ".gitlab-ci.yml", ".pre-commit-config.yaml")
_STAND_IN = (
    "The model cannot be read from the base branch, so the shipped one checked this change, which may repair it."
)
_PENDING = "This change edits fessup's model. The new one will apply only after it is merged."

_Edits = dict[str, File | None]
"""Each path that a change touches, with what it leaves there."""


def on_disk(root: Path, model: str | None) -> Weights:
    if model is None:
        return Weights()
    if not (root / model).is_dir():
        raise FessupError(f"There is no model folder {root / model}. Set `model` to one that `fessup train` wrote.")
    return Weights(root / model).loaded()


def at_commit(repository: Repository, commit: str, model: str | None) -> Weights:
    folder = _inside(repository.root, model)
    if folder is None:
        return on_disk(repository.root, model)
    files = _listed(repository, commit, folder)
    if not files:
        raise FessupError(
            f"There is no model folder {folder}{_ON_BASE}, which is where a check reads it. Merge it first, in a"
            " change of its own. To try it before that, use `fessup scan` or `fessup backtest`."
        )
    return _load(repository, folder, files, _ON_BASE)


def for_change(repository: Repository, compared: Comparison, model: str | None) -> tuple[Weights, tuple[str, ...]]:
    """The weights to judge a change by, and what to say about them."""
    edits: _Edits = {old.path: None for old, _ in compared.changes if old}
    edits |= {new.path: new for _, new in compared.changes if new}
    edits_model = _vet_next_model(repository, compared, edits, model)
    try:
        return at_commit(repository, compared.tip, model), (_PENDING,) if edits_model else ()
    except FessupError:
        # Otherwise a required check would block the very change that adds or repairs the model.
        if edits and _is_repair(edits, _inside(repository.root, model)):
            return Weights(), (_STAND_IN,)
        raise


def _inside(root: Path, model: str | None) -> PurePosixPath | None:
    """The folder's path in the repository, if it has one. Links in the checkout are a change's, so none is followed."""
    if model is None:
        return None
    path = Path(os.path.normpath(root / model))
    top = next((each for each in (*reversed(path.parents), path) if each.resolve().is_relative_to(root)), None)
    return PurePosixPath(*top.resolve().relative_to(root).parts, *path.relative_to(top).parts) if top else None


def _listed(repository: Repository, commit: str, folder: PurePosixPath) -> _Edits:
    tree = f"{commit}:{'/'.join(folder.parts)}"
    files = changes.at_revision(repository, tree) if repository.ask("cat-file", "-t", tree) == "tree" else []
    return {str(folder / file.path): file for file in files}


def _load(repository: Repository, folder: PurePosixPath, files: _Edits, where: str) -> Weights:
    def read(name: str) -> bytes | None:
        return _content(repository, files.get(str(folder / name)), MAX_MODEL_FILE_BYTES)

    return Weights(Path(folder), read, where).loaded()


def _content(repository: Repository, file: File | None, limit: int) -> bytes | None:
    return repository.read(file, limit) if file and file.kind == "file" else None


def _vet_next_model(repository: Repository, compared: Comparison, edits: _Edits, model: str | None) -> bool:
    """Refuses a change that would leave every later check without a model. True if it edits the model's files."""
    named_before = named_after = None
    if edits.keys() & settings_file.FILES:
        before = partial(repository.read_file, compared.base)

        def after(path: str) -> bytes | None:
            return _content(repository, edits[path], MAX_FILE_BYTES) if path in edits else before(path)

        named_before, named_after = _named(before), _named(after)
    is_renamed = named_after != named_before
    folder = _inside(repository.root, named_after if is_renamed else model)
    if folder is None:
        return False
    is_edited = any(str(folder / name) in edits for name in (MANIFEST, *MODEL_FILES))
    if is_edited or is_renamed:
        _load(repository, folder, _listed(repository, compared.tip, folder) | edits, _AFTER_CHANGE)
    return is_edited


def _named(read: Callable[[str], bytes | None]) -> str | None:
    settings = settings_file.load_if_valid(read)
    return settings.model if settings else None


def _is_repair(paths: Iterable[str], folder: PurePosixPath | None) -> bool:
    return all(
        path.name in _NAMES_OF_A_REPAIR or path.parent == folder or str(path).startswith(_PLACES_OF_A_REPAIR)
        for path in map(PurePosixPath, paths)
    )
