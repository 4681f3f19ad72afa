# For CI systems other than GitHub Actions: docker run --rm -v "$PWD:/src" fessup fessup check
FROM python:3.13-slim

# A mounted checkout belongs to a user that the container does not know, and git refuses those unless told.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory '*'

COPY bot/github/runtime/cpu.txt /tmp/cpu.txt
RUN pip install --no-cache-dir --require-hashes --only-binary :all: --requirement /tmp/cpu.txt

COPY pyproject.toml README.md LICENSE /tmp/fessup/
COPY bot /tmp/fessup/bot
COPY model /tmp/fessup/model
COPY templates /tmp/fessup/templates
RUN pip install --no-cache-dir --no-deps /tmp/fessup && rm -rf /tmp/fessup /tmp/cpu.txt

WORKDIR /src
CMD ["fessup", "--help"]
