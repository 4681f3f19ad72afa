"""Picks the comments out of a syntax tree."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from fessup.bot.comments.openers import possible_comments
from fessup.bot.comments.span import Span

_COMMENTS = frozenset({"comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment"})
_GO_DECLARATIONS = frozenset(
    {
        "source_file",
        "field_declaration_list",
        "interface_type",
        "const_declaration",
        "var_spec_list",
        "type_declaration",
    }
)
_PLAIN_STRING = re.compile(rb"""[rRuU]?["']""")


def spans_in(language: str, root: Node, source: bytes) -> Iterator[Span]:
    """Offsets count bytes."""
    for node, kind, above, before in _towards(possible_comments(language, source), root):
        if kind in _COMMENTS:
            declares = language == "go" and above[-1].type in _GO_DECLARATIONS
            yield Span(node.start_byte, node.end_byte, "declaration" if declares else "comment")
        elif kind == "expression_statement" and language == "python":
            string = node.named_child(0) if node.named_child_count == 1 else None
            is_plain = string and string.type == "string" and _PLAIN_STRING.match(source, string.start_byte)
            if string and is_plain and _documents_something(above, before):
                yield Span(string.start_byte, string.end_byte, "docstring")


def _towards(offsets: Iterator[int], root: Node) -> Iterator[tuple[Node, str, list[Node], Node | None]]:
    """Each node on the way to one of the offsets, with its type, its ancestors and the sibling before it.

    A query would visit every node. Asking a node for its parent or sibling takes time for each comment beside it.
    """
    cursor = root.walk()
    above: list[Node] = []
    before: list[Node | None] = [None]
    offset = next(offsets, None)
    while offset is not None and (node := cursor.node):
        if (end := node.end_byte) > offset:
            yield node, (kind := node.type), above, before[-1]
            if kind not in _COMMENTS and cursor.goto_first_child():
                above.append(node)
                before.append(None)
                continue
            while offset is not None and offset < end:
                offset = next(offsets, None)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            node = above.pop()
            before.pop()
        if node.is_named and node.type != "comment":
            before[-1] = node


def _documents_something(above: list[Node], before: Node | None) -> bool:
    """Whether a bare string opens a module, class or function, or follows an attribute's assignment."""
    owner = above[-2].type if len(above) > 1 else "module"
    if before is None:
        return owner in ("module", "class_definition", "function_definition")
    is_assignment = before.type == "expression_statement" and before.children[0].type == "assignment"
    return is_assignment and (above[-1].type == "module" or owner == "class_definition")
