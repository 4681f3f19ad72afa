"""Comments that are not there to be judged for usefulness."""

import re

# Each pattern is tried only on a text with its key word, which is far quicker to look for.
_LICENCE = {
    "copyright": r"copyright\s+(?:\(c\)|©|\d{4}|the\b)|^copyright\b|@copyright",
    "©": r"©\s*\d{4}",
    "(c)": r"\(c\)\s*\d{4}",
    "licen": r"@licen[cs]e|licen[cs]ed (?:under|to)|\b(?:mit|bsd|apache|isc|gnu|public|style)[ -]licen[cs]e"
    r"|\blicen[cs]e(?: file|:|\.(?:txt|md))",
    "created by": r"created by .{1,100} on \d",
    "do not": r"do not (?:edit|modify)",
    "generated": r"@generated|auto-?generated (?:by|file|code)|generated (?:by|from|with)\b",
    **dict.fromkeys(("spdx-", "@preserve", "all rights reserved", "permission is hereby granted", "public domain"), ""),
}
_DIRECTIVE = re.compile(
    r"""(?:\n|\#\s|/\s)[\ \t@<]*+(?:
    type:\s?(?:ignore|\(|[\w.]+\[|(?:int|str|bool|float|bytes|any)$)|\#?nosec|sys\s\w+\(|//?/\sscript$|pin@
    |(?:pyright|mypy|pylint|ruff|flake8|fmt|isort|yapf|pragma|pytype|ty|pyrefly|cython|distutils|zizmor|codespell
      |cspell|spell-?checker|rubocop|standard|steep|reek|typed|frozen_string_literal|warn_indent|encoding|coding|vim?
      |swiftlint|swiftformat|swift-tools-version|sourcery|periphery|phpcs|checkstyle|spotless|formatter|lint|nolint
      |revive|checkov|tfsec|trivy|tflint-ignore|renovate|yaml-language-server|gitleaks|ignore|ignore_for_file|cov
      |coverage|luacheck|language|rustfmt|clippy|mark|sqlfluff|migrate|fessup|syntax|escape)\s?[:=]
    |go:\w|export\s\w+$|\+(?:build|kubebuilder|k8s|optional|required|goose|migrate|genclient)
    |(?:noqa|nosec|nolint\w*|nosonar|nosemgrep|noinspection|nopmd|nocov|lgtm\[|codeql\[)\b
    |(?:es|ts|js|style|ox|markdown|yaml|hado|kt|so|deno-|cfn-|ansible-)(?:lint|hint)\b
    |(?:prettier|biome|dprint|deno-fmt|svelte|vite|rome|swift-format|cmake-format|pyre|phpstan|psalm|cppcheck)-\w
    |(?:istanbul|c8|v8|node:coverage)\s(?:ignore|disable|enable)|ts-(?:ignore|expect-error|nocheck|check)
    |shellcheck\s|clang-(?:format|tidy)|iwyu\s|resharper\s|lcov_|gcovr_|coverity\[|codecoverageignore|\$(?:non-nls|flow)
    |(?:jest|vitest)-environment|webpack[a-z]+:|jsx\w*\s|flow$|reference\s+(?:path|types|lib)=|global\s+[\w$]+[,:]
    |source(?:mapping)?url=|[\#_]*_(?:pure|no_side_effects)__|-\*-|%%|in\[[\d ]*\]|:(?:nodoc|nocov|stopdoc|startdoc):
    |\#(?:end)?region\b|endregion\b|region\s(?:\w++\s?){1,3}$|/?editor-fold|(?:start|end)?\s?snippet\b|\[(?:start|end)\s|(?:tag|end)::|anchor(?:_end)?:
    |(?:unordered\s)?output:|compdef\s|autoload$|requires\s-|(?:end)?if\s?\]|\[(?:end)?if\b|name:\s\w+\s:\w+$
    |check(?:-\w+):|run:\s%|[enw]:\s|want\s[`"]|sbatch\s|changeset\s|liquibase\s|goverter:|swagger:
    )""",
    re.M | re.X,
)
_CONVENTION = re.compile(
    r"(?:(?:arrange|act|assert|given|when|then|setup|cleanup|teardown|expect|verify)(?:\s*(?:[&/+,]|and)\s*)?)+[.:]?"
    r"|(?:given|when|then|arrange|(?:act\s*(?:&|and)\s*)?assert|act)\s*(?::|-\s).*|[\W_]*[^\w?)}\];]"
    r"|(?:end (?:of )?)?(?:anonymous |unnamed )?namespace\b[\w: ]*|extern \"c\"|falls?[ -]?thr(?:ough|u)\.?"
    r"|no[ -]?(?:break|default|op)\.?|not ?reached|v?\d+(?:\.\d+)+\S*|v\d+|\.?\w+\s*="
    r"|(?:given (?:a|an|the|we|i|there)|when i|then there)\s[^,\n]*"
    # Documentation tools cut snippets from `// name {`.
    r"|(?!(?:else|try|do|loop|finally|unsafe|return|static|default|switch|select|for)\b)[\w-]+ \{",
    re.S,
)
_DECORATION = re.compile(r"(?<![<\w])([-=*#~_+\u2014\u2500-\u257f])\1\1|/{4}|(?<!<)--\s*$|\u2500\u2500|^\W*==\s", re.M)
_CLOSES_SCOPE = re.compile(r"#\s*(?:endif|else)\b|[})\]]+[;,]?$|(?:end|fi|done|esac)$")
_OPENS_BLOCK = re.compile(r"(?:\{|\bdo|\belse|\brescue\b.*|:)$")
_ENDS_BLOCK = re.compile(r"\}|(?:end|pass|\.\.\.|;;)$")
_EMPTY_BLOCK = re.compile(r"(?:[\w)]|=>)\s*\{\s*\}")


def is_exempt(text: str) -> bool:
    """A licence, a tool's directive, a divider, or a convention such as Arrange/Act/Assert."""
    lowered = text.lower()
    if any(re.search(_LICENCE[word], lowered, re.M) for word in filter(lowered.__contains__, _LICENCE)):
        return True
    return bool(_DIRECTIVE.search("\n" + lowered) or _CONVENTION.fullmatch(lowered[:200]))


def is_decorated(raw: str) -> bool:
    """Whether a comment, with its delimiters, is drawn as a section heading."""
    return bool(_DECORATION.search(raw))


def is_structural(text: str, own_line: str, line_before: str, line_after: str) -> bool:
    """Labels the end of a scope, or keeps a block from being empty."""
    if own_line:
        return bool(_CLOSES_SCOPE.match(own_line) or _EMPTY_BLOCK.search(own_line))
    if line_after == 'import "C"':
        return True
    is_code = text.endswith((";", ")", "}", ","))
    return not is_code and bool(_ENDS_BLOCK.match(line_after) and _OPENS_BLOCK.search(line_before))
