"""A model as it is stored: a folder with a manifest, a tokenizer, 8-bit tensors and the graphs that read them."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from fessup.model.errors import FessupError

SHIPPED = Path(__file__).parent / "weights"
FORMAT = 1
MANIFEST = "model.json"
TOKENIZER = "tokenizer.json"
TENSORS = "tensors.safetensors"
SCALE = ".scale"
TRANSPOSED = ".transposed"


def graph_file(network: str, task: str) -> str:
    return f"{network}-{task}.onnx"


@dataclass(frozen=True)
class Weights:
    folder: Path = SHIPPED

    @cached_property
    def manifest(self) -> dict[str, Any]:
        try:
            manifest: dict[str, Any] = json.loads((self.folder / MANIFEST).read_bytes())
            version, _, _ = manifest["format"], manifest["files"][TENSORS], manifest["stages"]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise self._damaged(MANIFEST) from error
        if version != FORMAT:
            raise FessupError(f"the model in {self.folder} has format {version}; upgrade fessup to read it")
        return manifest

    @property
    def name(self) -> str:
        return f"hatd-{self.manifest['files'][TENSORS][:8]}"

    def read_all(self) -> dict[str, bytes]:
        """A damaged tensor would still give scores, so every file is held to the manifest's checksum."""
        files = {}
        for name, checksum in self.manifest["files"].items():
            try:
                files[name] = (self.folder / name).read_bytes()
            except OSError as error:
                raise self._damaged(name) from error
            if sha256(files[name]).hexdigest() != checksum:
                raise self._damaged(name)
        return files

    def _damaged(self, name: str) -> FessupError:
        fix = "reinstall fessup" if self.folder == SHIPPED else "restore it, or run `fessup train` again"
        return FessupError(f"the model's weights file {self.folder / name} is missing or damaged; {fix}")


def write(folder: Path, files: dict[str, bytes], details: dict[str, Any]) -> Weights:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    checksums = {name: sha256(content).hexdigest() for name, content in files.items()}
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, **details, "files": checksums}, indent=2) + "\n")
    return Weights(folder)
