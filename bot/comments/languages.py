"""Which language a file is written in."""

import re
from fnmatch import translate
from functools import cache, lru_cache

# Each language with its own reader, and those whose suffix Pygments lacks or gives to a rarer language.
_SUFFIXES = {
    "python": "py pyi pyw bzl",
    "javascript": "js jsx mjs cjs jsonc json5",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "c": "c cl",
    "cpp": "cpp cc cxx c++ h hpp hh hxx h++ ipp inl tpp cu cuh ino",
    "csharp": "cs csx",
    "ruby": "rb rake gemspec ru jbuilder podspec",
    "php": "php phtml",
    "kotlin": "kt kts",
    "swift": "swift",
    "shell": "sh bash zsh ksh bats zsh-theme",
    "yaml": "yml yaml",
    "hcl": "tf tfvars hcl",
    "html": "html htm vue svelte",
    "notebook": "ipynb",
    "sql": "sql",
    "splus": "r",
    "perl": "pl pm",
    "objective-c": "m",
    "docker": "dockerfile",
    "scala": "sbt sc",
    "xml": "xml csproj props targets xaml",
    "ini": "cfg",
}
_BY_SUFFIX = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_NAME = {
    "cmakelists.txt": "cmake",
    "gemfile": "ruby",
    "rakefile": "ruby",
    "podfile": "ruby",
    "fastfile": "ruby",
    "vagrantfile": "ruby",
    "jenkinsfile": "groovy",
    "justfile": "make",
    ".bashrc": "shell",
    ".zshrc": "shell",
    ".envrc": "shell",
}
_BY_STEM = {"dockerfile": "docker", "containerfile": "docker", "makefile": "make"}

# Prose, data and transcripts: what looks like a comment in them is not one.
_NOT_SOURCE = re.compile(
    r"md|mdx|markdown|rst|rest|txt|text|adoc|org|diff|patch|po|pot|json|jsonl|ndjson|csv|tsv|svg|log|lock|snap"
    r"|\d\w*|man|.*-session|.*objdump|py3?tb|rout|weechatlog|dpatch|darcspatch|eml|srt|tid|wiki|asc|pem|map"
)

_MEDIA = "png jpg jpeg gif ico icns webp avif ttf otf woff woff2 eot mp3 mp4 mov wav ogg webm pdf zip gz jar wasm onnx"
MEDIA_SUFFIXES = tuple(f".{suffix}" for suffix in _MEDIA.split())
"""Files that are never scripts, so that not even their first line need be read."""

_SHEBANG = re.compile(r"#!\s*(?:\S*/)?(?:env\s+(?:-\S+\s+|\w+=\S*\s+)*)?([A-Za-z]+)")
_BY_INTERPRETER = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh", "ash", "bats"), "shell"),
    **dict.fromkeys(("python", "pypy", "uv"), "python"),
    **dict.fromkeys(("deno", "bun", "ts", "tsx"), "typescript"),
    **dict.fromkeys(("node", "nodejs"), "javascript"),
    **{name: name for name in ("ruby", "php", "perl", "lua", "fish", "awk", "make", "elixir", "groovy", "julia")},
    "swift": "swift",
    "kotlin": "kotlin",
    "Rscript": "splus",
    "pwsh": "powershell",
    "tclsh": "tcl",
    "gawk": "awk",
}


def language_of(path: str, first_line: str = "") -> str | None:
    """The language's name, or None for a file that is not source code."""
    if path.endswith(MEDIA_SUFFIXES):
        return None
    name = path.rpartition("/")[2]
    stem, dot, suffix = name.lower().rpartition(".")
    if known := _BY_NAME.get(name.lower()) or _BY_SUFFIX.get(dot and suffix):
        return known
    if shebang := _SHEBANG.match(first_line[:200]):
        return _BY_INTERPRETER.get(shebang[1]) or _known_to_pygments(name)
    if dot and _NOT_SOURCE.fullmatch(suffix):
        return None
    return _BY_STEM.get(stem or suffix) or _known_to_pygments(name)


@lru_cache(maxsize=4096)
def _known_to_pygments(name: str) -> str | None:
    exact, patterns = _pygments_names()
    suffix = "*." + name.rpartition(".")[2] if "." in name else ""
    return exact.get(name) or exact.get(suffix) or next((alias for glob, alias in patterns if glob.match(name)), None)


@cache
def _pygments_names() -> tuple[dict[str, str], list[tuple[re.Pattern[str], str]]]:
    """Pygments' own look-up tries every glob and every installed plug-in for each file."""
    from pygments.lexers import get_all_lexers

    exact: dict[str, str] = {}
    patterns = []
    for _, aliases, globs, _ in get_all_lexers(plugins=False):
        for glob in globs if aliases else ():
            if re.fullmatch(r"\*\.[^.*?[]+|[^*?[]+", glob):
                exact.setdefault(glob, aliases[0])
            else:
                patterns.append((re.compile(translate(glob)), aliases[0]))
    return exact, patterns
