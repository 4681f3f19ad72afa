"""Comments that are not there to be judged for usefulness."""

import re

_LICENCE = re.compile(
    r"copyright\s+(?:\(c\)|©|\d{4}|the\b|\S+ (?:inc|llc|corp|ltd))|©\s*\d{4}|\(c\)\s*\d{4}|^copyright\b|spdx-|@licen[cs]e"
    r"|@copyright|@preserve|licen[cs]ed (?:under|to)|all rights reserved|permission is hereby granted|public domain"
    r"|\b(?:mit|bsd|apache|isc|gnu|public|style)[ -]licen[cs]e|\blicen[cs]e(?: file|:|\.(?:txt|md))"
    r"|do not (?:edit|modify)|@generated|auto-?generated (?:by|file|code)|generated (?:by|from|with)\b",
    re.M,
)
_DIRECTIVE = re.compile(
    r"""(?:^|[\#/]\s)[\s@<]*+(?:
    (?:type|pyright|mypy|pylint|ruff|flake8|fmt|isort|yapf|pragma|pytype|ty|pyrefly|cython|distutils|zizmor|codespell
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
    |(?:jest|vitest)-environment|webpack[a-z]+:|jsx\w*\s|flow$|reference\s+(?:path|types|lib)=|globals?\s+\w+(?:[,:]|$)
    |source(?:mapping)?url=|[\#_]*_(?:pure|no_side_effects)__|-\*-|%%|in\[[\d ]*\]|:(?:nodoc|nocov|stopdoc|startdoc):
    |\#?(?:end)?region\b|/?editor-fold|(?:start|end)?\s?snippet\b|\[(?:start|end)\s|(?:tag|end)::|anchor(?:_end)?:
    |(?:unordered\s)?output:|compdef\s|autoload$|requires\s-|(?:end)?if\s?\]|\[(?:end)?if\b|name:\s\w+\s:\w+$
    |(?:check|run)(?:-\w+)?:|[enw]:\s|want\s[`"]|sbatch\s|changeset\s|liquibase\s|rollback\s|goverter:|swagger:
    )""",
    re.M | re.X,
)
_CONVENTION = re.compile(
    r"(?:(?:arrange|act|assert|given|when|then|setup|cleanup|teardown|expect|verify)(?:\s*(?:[&/+,]|and)\s*)?)+[.:]?"
    r"|(?:given|when|then|arrange|act|assert)\s*(?::|-\s).*"
    r"|(?:end (?:of )?)?(?:anonymous |unnamed )?namespace\b[\w: ]*|extern \"c\"|falls?[ -]?thr(?:ough|u)\.?"
    r"|no[ -]?(?:break|default|op)\.?|not ?reached|v?\d+(?:\.\d+)+\S*|v\d+|\w+\s?[=:]",
    re.S,
)
_DIVIDER = re.compile(r"([-=*#~_/+\u2500-\u257f])\1\1")
_RULE = re.compile(r"[-=*#~_/+<>\u2500-\u257f]{2,}(?:\s|$)|(?:\s|^)[-=*#~_/+<>\u2500-\u257f]{3,}$")
_CLOSES_SCOPE = re.compile(r"#\s*(?:endif|else)\b|[})\]]+[;,]?$|(?:end|fi|done|esac)$")
_OPENS_BLOCK = re.compile(r"(?:\{|\bdo|\belse|\brescue\b.*|:)$")
_ENDS_BLOCK = re.compile(r"\}|(?:end|pass|\.\.\.|;;)$")
_EMPTY_BLOCK = re.compile(r"\{\s*\}")


def is_exempt(text: str) -> bool:
    """A licence, a tool's directive, a divider or a heading, or a convention such as Arrange/Act/Assert."""
    lowered = text.lower()
    if _LICENCE.search(lowered) or _DIRECTIVE.search(lowered) or _CONVENTION.fullmatch(lowered[:200]):
        return True
    return text.count("\n") < 4 and bool(_DIVIDER.match(text) or _RULE.match(text) or _DIVIDER.fullmatch(text[-3:]))


def is_structural(text: str, own_line: str, line_before: str, line_after: str) -> bool:
    """Labels the end of a scope or an argument, or keeps a block from being empty."""
    if own_line:
        return bool(_CLOSES_SCOPE.match(own_line) or _EMPTY_BLOCK.search(own_line)) or text.isidentifier()
    if line_after == 'import "C"':
        return True
    is_code = text.endswith((";", ")", "}"))
    return not is_code and bool(_ENDS_BLOCK.match(line_after) and _OPENS_BLOCK.search(line_before))
