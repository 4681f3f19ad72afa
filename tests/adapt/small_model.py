"""format-1.zip holds an untrained model as the first release wrote it, a source file, and its scores on that file.

Teams keep such folders in their repositories, so the archive must never be written again.
"""

import json
import zipfile
from pathlib import Path

ARCHIVE = zipfile.Path(Path(__file__).parent / "format-1.zip")


def model_files(folder, intercept=None):
    """With an intercept of 50 it calls every comment a finding, and with -50 none."""
    files = {f"{folder}/{file.name}": file.read_bytes() for file in (ARCHIVE / "model").iterdir()}
    if intercept is not None:
        manifest = json.loads(files[f"{folder}/model.json"])
        for stages in manifest["stages"].values():
            stages.update(screen=[1, intercept], full=[1, intercept])
        files[f"{folder}/model.json"] = json.dumps(manifest).encode()
    return files
