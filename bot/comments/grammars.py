"""Finds comments with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from fessup.bot.comments.repair import without_broken_line
from fessup.bot.comments.span import Span


class Grammar(NamedTuple):
    package: str
    query: str = "(comment) @comment"
    entry: str = "language"
    repairs: bool = True
    """False where a syntax error costs no comments, so that a second parse would be wasted."""
    lexer: str | None = None
    """A Pygments lexer that also reads files with errors, where the grammar can give up on all that follows one."""


_LINE_OR_BLOCK = "[(line_comment) (block_comment)] @comment"
_C = "(comment) @comment (preproc_arg) @macro"
_PYTHON = "(comment) @comment (expression_statement . (string) @docstring .)"
_GO = """(comment) @comment
(source_file (comment) @declaration) (field_declaration_list (comment) @declaration)
(interface_type (comment) @declaration) (const_declaration (comment) @declaration)
(var_spec_list (comment) @declaration) (type_declaration (comment) @declaration)"""

GRAMMARS = {
    "python": Grammar("python", _PYTHON),
    "javascript": Grammar("javascript"),
    "typescript": Grammar("typescript", entry="language_typescript"),
    "tsx": Grammar("typescript", entry="language_tsx"),
    "go": Grammar("go", _GO, repairs=False),
    "rust": Grammar("rust", _LINE_OR_BLOCK),
    "java": Grammar("java", _LINE_OR_BLOCK),
    "c": Grammar("c", _C, repairs=False),
    "cpp": Grammar("cpp", _C, repairs=False),
    "csharp": Grammar("c_sharp", "[(comment) (documentation_comment)] @comment", repairs=False),
    "ruby": Grammar("ruby"),
    "php": Grammar("php", entry="language_php"),
    "kotlin": Grammar("kotlin", _LINE_OR_BLOCK, lexer="kotlin"),
    "swift": Grammar("swift", "[(comment) (multiline_comment)] @comment"),
    "shell": Grammar("bash", lexer="bash"),
    "yaml": Grammar("yaml", lexer="yaml+jinja"),
    "hcl": Grammar("hcl", lexer="terraform"),
}

# The C grammars leave a line comment inside the macro that it follows.
_MACRO_BEFORE_COMMENT = re.compile(rb"""(?:[^"'/]|/(?!/)|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')*+(?=//)""", re.S)
_PLAIN_STRING = re.compile(rb"""[rRuU]?["']""")


@cache
def _load(language: str) -> tuple[Parser, Query]:
    grammar = GRAMMARS[language]
    compiled = Language(getattr(import_module(f"tree_sitter_{grammar.package}"), grammar.entry)())
    return Parser(compiled), Query(compiled, grammar.query)


def parse(language: str, text: str) -> tuple[list[Span], bool]:
    """The comments in order, and whether the file had a syntax error."""
    parser, query = _load(language)
    source = text.encode(errors="replace") + b"\n"
    root = parser.parse(source).root_node
    spans = _captured(query, root, source)
    if root.has_error and GRAMMARS[language].repairs and (repair := without_broken_line(parser, source, root)):
        repaired, blanked = repair
        recovered = _captured(query, repaired, source) + [span for span in spans if span.start in blanked]
        if len(recovered) >= len(spans):
            root, spans = repaired, recovered
    spans.sort()
    return spans if text.isascii() else list(_in_characters(source, spans)), root.has_error


def _captured(query: Query, root: Node, source: bytes) -> list[Span]:
    captures = QueryCursor(query).captures(root)
    spans = {node.start_byte: Span(node.start_byte, node.end_byte) for node in captures.get("comment", ())}
    for node in captures.get("declaration", ()):
        spans[node.start_byte] = Span(node.start_byte, node.end_byte, "declaration")
    for node in captures.get("docstring", ()):
        if _PLAIN_STRING.match(source, node.start_byte) and _documents_something(node):
            spans[node.start_byte] = Span(node.start_byte, node.end_byte, "docstring")
    for node in captures.get("macro", ()):
        if code := _MACRO_BEFORE_COMMENT.match(source, node.start_byte, node.end_byte):
            spans[code.end()] = Span(code.end(), source.index(b"\n", code.end()))
    return list(spans.values())


def _documents_something(string: Node) -> bool:
    """Whether a bare string opens a module, class or function, or follows an attribute's assignment."""
    statement = string.parent
    if statement is None or (body := statement.parent) is None:
        return False
    owner = body.parent.type if body.parent else "module"
    before = statement.prev_named_sibling
    while before and before.type == "comment":
        before = before.prev_named_sibling
    if before is None:
        return owner in ("module", "class_definition", "function_definition")
    is_assignment = before.type == "expression_statement" and before.children[0].type == "assignment"
    return is_assignment and (body.type == "module" or owner == "class_definition")


def _in_characters(source: bytes, spans: list[Span]) -> Iterator[Span]:
    byte = character = 0
    for start, end, kind in spans:
        if start >= byte:
            first = character + len(source[byte:start].decode(errors="ignore"))
            byte, character = end, first + len(source[start:end].decode(errors="ignore"))
            yield Span(first, character, kind)
