"""The runner's environment, read once."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fessup.bot.settings import SETTINGS
from fessup.model.errors import FessupError


@dataclass(frozen=True, slots=True)
class Job:
    token: str = field(repr=False)
    inputs: Mapping[str, str]
    """The inputs that are settings, by their public names."""
    event_name: str
    event: Mapping[str, Any]
    repository: str
    checkout: Path
    server_url: str
    api_url: str
    run_id: int
    actor: str
    temp: str | None
    output_file: str | None
    summary_file: str | None

    @property
    def repository_url(self) -> str:
        return f"{self.server_url}/{self.repository}"


def read_job(environ: Mapping[str, str]) -> Job:
    def required(name: str) -> str:
        if not environ.get(name):
            raise FessupError(
                f"{name} is not set. `fessup action` runs in GitHub Actions; elsewhere use `fessup check`."
            )
        return environ[name]

    return Job(
        event_name=required("GITHUB_EVENT_NAME"),
        event=_read_event(required("GITHUB_EVENT_PATH")),
        repository=required("GITHUB_REPOSITORY"),
        token=_token(environ.get("INPUT_TOKEN", "").strip() or environ.get("GITHUB_TOKEN", "").strip()),
        inputs={name: environ.get(input_variable(name), "") for name in SETTINGS},
        checkout=Path(environ.get("GITHUB_WORKSPACE", "."), environ.get("INPUT_PATH", "").strip()),
        server_url=(environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/"),
        api_url=required("GITHUB_API_URL").rstrip("/"),
        run_id=int(environ.get("GITHUB_RUN_ID") or 0),
        actor=environ.get("GITHUB_ACTOR", ""),
        temp=environ.get("RUNNER_TEMP"),
        output_file=environ.get("GITHUB_OUTPUT"),
        summary_file=environ.get("GITHUB_STEP_SUMMARY"),
    )


def input_variable(name: str) -> str:
    return "INPUT_" + name.upper().replace("-", "_")


def _token(token: str) -> str:
    # An HTTP library that rejects a malformed header quotes it in the error, so the check is made here.
    if not re.fullmatch(r"[!-~]+", token):
        problem = "has spaces or unusual characters" if token else "is empty"
        raise FessupError(f"The token input {problem}. Leave it out to use the job's own token, or check the secret.")
    return token


def _read_event(path: str) -> Mapping[str, Any]:
    try:
        event: Mapping[str, Any] = json.loads(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise FessupError(f"Cannot read the event: {error}. Point GITHUB_EVENT_PATH at its JSON payload.") from None
    return event
