#!/bin/sh
# Rewrites the hash-pinned lock files beside this script. Needs uv. Pass --upgrade to move to newer releases.
set -eu
cd "$(dirname "$0")"
project=../../../pyproject.toml

lock() {
    uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate "$@"
}

echo uv | lock - --output-file installer.txt "$@"
lock "$project" --output-file cpu.txt "$@"
lock "$project" --extra gpu --constraint cpu.txt --output-file gpu.txt "$@"
