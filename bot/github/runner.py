"""Speaking to the runner: the log, workflow commands, outputs and the job summary."""

import secrets
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

from fessup.bot.outputs.plain import inert
from fessup.bot.outputs.quoting import one_line

MAX_MESSAGE = 4096
MAX_SUMMARY_BYTES = 1_000_000
MESSAGE_ESCAPES = str.maketrans({"%": "%25"})
PROPERTY_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def say(sentence: str) -> None:
    print(f"fessup: {one_line(sentence, MAX_MESSAGE)}", flush=True)


def warn(sentence: str) -> None:
    command("warning", sentence)


def command(name: str, message: str, properties: Mapping[str, object] | None = None, to: TextIO | None = None) -> None:
    pairs = (f"{key}={inert(str(value)).translate(PROPERTY_ESCAPES)}" for key, value in (properties or {}).items())
    head = f"{name} {','.join(pairs)}".rstrip()
    print(f"::{head}::{one_line(message, MAX_MESSAGE).translate(MESSAGE_ESCAPES)}", file=to or sys.stdout, flush=True)


def quote(text: str) -> None:
    """Prints a stranger's text with workflow commands switched off."""
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}\n{text.rstrip()}\n::{resume}::", flush=True)


def set_outputs(file: str | None, outputs: Mapping[str, object]) -> None:
    append(file, "".join(f"{name}={value}\n" for name, value in outputs.items()))


def append(file: str | None, text: str) -> None:
    if file:
        with Path(file).open("a", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
