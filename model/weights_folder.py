"""A model as it is stored: a folder with a manifest, a tokenizer, 8-bit tensors and the graphs that read them."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from fessup.model.errors import FessupError
from fessup.model.kinds import KINDS

SHIPPED = Path(__file__).parent / "weights"
FORMAT = 1
MANIFEST = "model.json"
TOKENIZER = "tokenizer.json"
TENSORS = "tensors.safetensors"
ATTRIBUTES = ".gitattributes"
SCALE = ".scale"
TRANSPOSED = ".transposed"
NETWORKS = ("screen", "full")
MAX_MODEL_FILE_BYTES = 500_000_000

_LFS_POINTER = b"version https://git-lfs"
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


def graph_file(network: str, task: str) -> str:
    return f"{network}-{task}.onnx"


MODEL_FILES = (TOKENIZER, TENSORS, *(graph_file(network, task) for network in NETWORKS for task in KINDS))


@dataclass(frozen=True)
class Weights:
    folder: Path = SHIPPED
    read: Callable[[str], bytes | None] | None = None
    """Gives a file by its name, for a folder that is not on disk."""
    where: str = ""
    """Follows the folder's name in a message, such as " on the base branch"."""

    @cached_property
    def manifest(self) -> dict[str, Any]:
        try:
            manifest: dict[str, Any] = json.loads(self._file(MANIFEST))
            if manifest["format"] > FORMAT:
                raise FessupError(
                    f"the model in {self.folder}{self.where} has format {manifest['format']}; upgrade fessup to read it"
                )
            is_sound = _is_sound(manifest)
        except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError) as error:
            raise self._damaged(MANIFEST) from error
        if not is_sound:
            raise self._damaged(MANIFEST)
        return manifest

    @property
    def name(self) -> str:
        return f"hatd-{'adapted-' if 'adapted' in self.manifest else ''}{self.manifest['files'][TENSORS][:8]}"

    def read_all(self) -> dict[str, bytes]:
        """A damaged tensor would still give scores, so every file is held to the manifest's checksum."""
        files = {}
        for name, checksum in self.manifest["files"].items():
            files[name] = self._file(name)
            if sha256(files[name]).hexdigest() != checksum:
                raise self._damaged(name)
        return files

    def loaded(self) -> "Weights":
        """The same model, found whole and held in memory."""
        return replace(self, read={**self.read_all(), MANIFEST: self._file(MANIFEST)}.get)

    def _file(self, name: str) -> bytes:
        try:
            content = self.read(name) if self.read else (self.folder / name).read_bytes()
        except OSError as error:
            raise self._damaged(name) from error
        if content is None:
            raise self._damaged(name)
        if content.startswith(_LFS_POINTER):
            raise FessupError(
                f"the model's weights file {self.folder / name}{self.where} is a Git LFS pointer; commit the file"
                " itself: take it out of LFS in .gitattributes, then run `git add --renormalize` on it"
            )
        return content

    def _damaged(self, name: str) -> FessupError:
        fix = "reinstall fessup" if self.folder == SHIPPED else "restore it, or run `fessup train` again"
        return FessupError(f"the model's weights file {self.folder / name}{self.where} is missing or damaged; {fix}")


def _is_sound(manifest: dict[str, Any]) -> bool:
    """No checksum covers the manifest, and a stage that is not a number would pass every comment."""
    names, stages = manifest["files"], manifest["stages"]
    pairs = [stages[task][stage] for task in KINDS for stage in (*NETWORKS, "unsettled")]
    return (
        all(re.fullmatch("[0-9a-f]{64}", names[name]) for name in MODEL_FILES)
        and all(map(_PLAIN_NAME.fullmatch, names))
        and all(math.isfinite(first + second) for first, second in pairs)
        and all(0 <= stages[task]["full_share"] <= 1 for task in KINDS)
    )


def in_memory(files: dict[str, bytes], details: dict[str, Any]) -> Weights:
    return Weights(Path(), _with_manifest(files, details).get)


def write(folder: Path, files: dict[str, bytes], details: dict[str, Any]) -> Weights:
    from fessup.model.replacing import replace_files

    contents = _with_manifest(files, details)
    # Git must store these as they are: a check reads them from a commit, where LFS leaves only a pointer.
    attributes = "".join(f"/{name} -text -filter\n" for name in contents)
    replace_files(folder, contents | {ATTRIBUTES: attributes.encode()})
    return Weights(folder)


def _with_manifest(files: dict[str, bytes], details: dict[str, Any]) -> dict[str, bytes]:
    checksums = {name: sha256(content).hexdigest() for name, content in files.items()}
    manifest = json.dumps({"format": FORMAT, **details, "files": checksums}, indent=2) + "\n"
    return {**files, MANIFEST: manifest.encode()}
