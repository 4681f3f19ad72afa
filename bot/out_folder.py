"""Finds out before training, and not after it, that the model could not be written."""

from pathlib import Path
from tempfile import TemporaryFile

from fessup.model.errors import FessupError
from fessup.model.weights_folder import MODEL_FILES, TOKENIZER

_LITTER = {".DS_Store", "Thumbs.db", ".gitkeep"}


def vet(out: Path, *welcome: Path) -> None:
    """`welcome` are files that may be in the folder already."""
    allowed = {each.resolve() for each in welcome}
    try:
        TemporaryFile(dir=next(each for each in (out, *out.absolute().parents) if each.exists())).close()
        present = {each.name for each in out.glob("*") if each.resolve() not in allowed} - _LITTER
    except OSError as error:
        raise FessupError(f"Cannot write to {out}: {error.strerror}. Give --out another folder.") from None
    # Other tools have a model.json and a tokenizer.json too.
    if present and not present & (set(MODEL_FILES) - {TOKENIZER}):
        raise FessupError(f"{out} holds other files than a model. Give --out a new or empty folder.")
