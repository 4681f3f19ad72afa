#!/usr/bin/env bash
# Runs install.py on a Python that the pinned wheels fit: the job's own, or else one from the runner's tool cache.
set -eu
suitable='import sys, pip; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'
cache="${RUNNER_TOOL_CACHE:-/opt/hostedtoolcache}"

for python in python3 python python3.{14,13,12,11} "${cache//\\//}"/Python/3.*/*/{bin/python3,python.exe}; do
    if "$python" -I -c "$suitable" >/dev/null 2>&1; then
        exec "$python" -I "$GITHUB_ACTION_PATH/bot/github/runtime/install.py"
    fi
done
echo "::error::fessup needs Python 3.11 to 3.14, with pip. Add an actions/setup-python step before it."
exit 2
