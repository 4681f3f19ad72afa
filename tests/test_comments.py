import json
import subprocess
import sys

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fessup.bot.comments import abridge, grammars, readers
from fessup.bot.comments.decode import decode
from fessup.bot.comments.extract import extract
from fessup.bot.comments.languages import language_of
from fessup.bot.comments.scripts import step_over_script
from fessup.model.errors import FessupError


def found(path, text, tags=()):
    return [(comment.line, comment.text) for comment in extract(path, text, tags)]


SLASHES = 'String s = "// TODO no";\n// TODO: yes\n'
HASH = 's = "# TODO no"\n# TODO: yes\n'
SAMPLES = {
    "a.py": HASH,
    "a.js": "const r = /\\/\\/ TODO no/, t = `// TODO no`;\n// TODO: yes\n",
    "a.ts": 'const s: string = "/* TODO no */";\n/* TODO: yes */\n',
    "a.tsx": "const a = <p>// TODO no\n{/* TODO: yes */}</p>;\n",
    "a.go": "package p; var s = `// TODO no`\n// TODO: yes\n",
    "a.rs": 'const S: &str = r#"// TODO no"#;\n/// TODO: yes\nfn f() {}\n',
    "A.java": 'class A { String s = "// TODO no"; }\n/** TODO: yes */\n',
    "a.c": '#define URL "x://TODO no"\n#define SIZE 4 // TODO: yes\n',
    "a.cpp": 'auto s = R"(// TODO no)";\n// TODO: yes\n',
    "a.cs": SLASHES,
    "a.rb": HASH,
    "a.php": '<?php $s = "# TODO no";\n# TODO: yes\n',
    "a.kt": 'val s = """// TODO no"""\n// TODO: yes\n',
    "a.swift": 'let s = "// TODO no"\n// TODO: yes\n',
    "a.sh": 'echo "# TODO no" ${#list}\n# TODO: yes\n',
    "a.yml": 'a: "# TODO no"\n# TODO: yes\n',
    "a.tf": HASH,
    "a.sql": "SELECT '-- TODO no';\n-- TODO: yes\n",
    "Dockerfile": 'RUN echo "# TODO no"\n# TODO: yes\n',
    "Dockerfile.dev": "FROM scratch\n# TODO: yes\n",
    "Makefile": 'all: ; echo "TODO no"\n# TODO: yes\n',
    "CMakeLists.txt": 'set(A "# TODO no")\n# TODO: yes\n',
    "a.toml": HASH,
    "a.lua": 's = "-- TODO no"\n--[[ TODO: yes ]]\n',
    "a.R": HASH,
    "a.scala": 'val s = "// TODO no"\n/* TODO: yes */\n',
    "a.dart": SLASHES,
    "a.ex": HASH,
    "a.ps1": '$s = "# TODO no"\n<# TODO: yes #>\n',
    "a.css": 'a { content: "/* TODO no */" }\n/* TODO: yes */\n',
    "a.scss": 'a { content: "// TODO no" }\n// TODO: yes\n',
    "a.html": '<p title="<!-- TODO no -->">// TODO no</p>\n<!-- TODO: yes -->\n',
    "a.xml": "<a><![CDATA[<!-- TODO no -->]]></a>\n<!-- TODO: yes -->\n",
    "a.hs": 's = "-- TODO no"\n{- TODO: yes -}\n',
    "a.pl": 'my $s = "# TODO no";\n# TODO: yes\n',
    "a.erl": 'f() -> "% TODO no".\n%% TODO: yes\n',
    "a.clj": '(def s "; TODO no")\n;; TODO: yes\n',
    "a.ml": 'let s = "(* TODO no *)"\n(* TODO: yes *)\n',
    "a.bat": "echo TODO no\nREM TODO: yes\n",
    "a.zig": 'const s = "// TODO no";\n// TODO: yes\n',
    "a.proto": 'option a = "// TODO no";\n// TODO: yes\n',
    "a.vue": '<template>// TODO no</template><script lang="ts">let s: T = "<!-- TODO no -->"\n// TODO: yes\n</script>',
    "a.svelte": "{#if a < b}TODO no{/if}<style>\n/* TODO: yes */\n</style>",
    "bin/tool": "#!/usr/bin/env -S python3 -u\n# TODO: yes\n",
}


@pytest.mark.parametrize("path", SAMPLES)
def test_finds_the_comment_and_not_the_string(path):
    assert [(one.line, one.text, one.tag) for one in extract(path, SAMPLES[path])] == [(2, "TODO: yes", "TODO")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.sh", "cat <<EOF\n# TODO: no\nEOF\n"),
        ("a.rb", "s = <<~EOF\n  # TODO: no\nEOF\n"),
        ("a.php", "<?php $s = <<<EOF\n// TODO: no\nEOF;\n"),
        ("a.tf", "a = <<EOF\n# TODO: no\nEOF\n"),
        ("a.yml", "run: |\n  # TODO: no\n  make\n"),
        ("a.py", 's = """\n# TODO: no\n"""\nf("TODO: no")\n"TODO: no"\n'),
        ("a.toml", 's = """\n# TODO: no\n"""\n'),
        ("Dockerfile", "FROM a\nCOPY <<EOF /a\n# TODO: no\nEOF\n"),
        ("a.patch", "+# TODO: no\n"),
        ("a.md", "# TODO: no\n"),
        ("notes", "# TODO: no\n"),
        ("a.html", '<script type="text/template">// TODO: no</script>'),
    ],
)
def test_text_is_not_a_comment(path, text):
    assert found(path, text) == []


@pytest.mark.parametrize("junk", ["foo((( {", 'x = "abc', "def : ]] }", "<<<<<<< HEAD", "{{ if .x }}"])
@pytest.mark.parametrize("path", [*list(SAMPLES)[:17]])
def test_a_syntax_error_hides_no_comment(path, junk):
    opening = "<?php\n" if path.endswith("php") else ""
    texts = [text for _, text in found(path, f"{opening}{junk}\n{SAMPLES[path].removeprefix('<?php ')}")]
    assert "TODO: yes" in texts


@pytest.mark.parametrize(
    ("path", "template", "quotes"),
    [
        ("a.sh", "echo <hello\n# one\necho <a<\n# two\n", "\"'`"),
        ("a.sh", "if [ <$a = b ]; then\n  # one\n  echo <a<\nfi\n# two\n", "\"'"),
        ("a.zsh", "echo <hello\n# one\nfor a (b c) print <$a<\n# two\n", "\"'"),
        ("a.rb", "puts <hello\n# one\nputs <a<\n# two\n", "\"'`"),
        ("a.rb", "def f\n  g(<a, b)\n  # one\n  h(<c<)\nend\n# two\n", "\"'"),
        ("a.js", "f(<a);\n// one\ng(<b<);\n// two\n", "\"'`"),
        ("a.go", "package p; var a = <b\n// one\nvar c = <d<\n// two\n", '"`'),
        ("a.php", "<?php $a = <b;\n// one\n$c = <d<;\n// two\n", "\"'`"),
        ("a.sql", "SELECT <a;\n-- one\nSELECT <b<;\n-- two\n", "\"'"),
        ("a.toml", "a = <b\n# one\nc = <d<\n# two\n", "\"'"),
        ("a.ps1", "$a = <b\n# one\n$c = <d<\n# two\n", "\"'"),
        ("a.lua", "a = <b\n-- one\nc = <d<\n-- two\n", "\"'"),
        ("a.rs", "f(<a);\n// one\ng(<b<);\n// two\n", "\"'"),
        ("a.c", "f(<a);\n// one\ng(<b<);\n// two\n", "\"'"),
        ("A.java", "f(<a);\n// one\ng(<b<);\n// two\n", "\"'"),
        ("a.css", "a { b: <c }\n/* one */\nd { e: <f< }\n/* two */\n", "\"'"),
    ],
)
def test_an_unclosed_quote_hides_no_comment(path, template, quotes):
    for quote in quotes:
        text = template.replace("<", quote).replace(quote + "?php", "<?php")
        assert [comment for _, comment in found(path, text)] == ["one", "two"], quote


LITERALS = {
    "a.rs": [
        '"a\n// no\n"',
        '"\\" // no"',
        'r"\\"',
        'br##"a"# // no\n"##',
        "'\"'",
        "b'\\''",
        "&'a str",
        "r#type",
        "'\\u{22}'",
    ],
    "a.cpp": ['R"x()" // no\n)x"', '"a\\\n// no"', "'\"'", "'\\\\'", "1'000", '"/* no"', "a / *b"],
    "A.java": ['"""\n// no \\""" "\n"""', '""', "'\"'", '"\\\\"', '"*/ // no"'],
}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(LITERALS)), st.data())
def test_every_comment_between_literals_is_found_and_none_inside(path, data):
    comments = {"/* it's */": "it's", '// "a\n': '"a', "// b /* c\n": "b /* c", '/* d" // e */': 'd" // e'}
    parts = data.draw(st.lists(st.sampled_from([*LITERALS[path], *comments]), max_size=12))
    expected = [comments[part] for part in parts if part in comments]
    assert [text for _, text in found(path, "f(" + ", ".join(parts) + ");")] == expected


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "'// no'", '"\\" /* no"', "/[/'\"]/g", "/\\/*`/", "`// no \\` $`", "<a>// no</a>", "b++"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("{} / {}", "({})/({})", "f({}, {})", "[{}] / !{}", "{} < {}", "{} /* it's */ / {}", "{} + // `\n{}"),
                *("`${{{}}} /* no */ ${{{}}}`", "({{a: {}}}) ? 1 : {}", "(() => {{ if ({}) {}; return /'/ }})"),
            ]
        ),
        inner,
        inner,
    ),
)


@settings(max_examples=500)
@given(EXPRESSIONS)
def test_stepping_over_a_scripts_literals_agrees_with_its_grammar(expression):
    text = f"x = {expression}; // end"
    parsed = grammars.parse("javascript", text)
    assume(parsed.error_row is None)
    assert readers.find_spans("javascript", text) == parsed.spans


def test_an_ordinary_script_needs_no_grammar():
    text = "const a: T<U> = b / 2, c = /'/.test(`${ {d: '`'}.d /* one */ }`); // two"
    assert [text[start:end] for start, end, _ in step_over_script("typescript", text)] == ["/* one */", "// two"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.rs", "/* a /* b */ c */ f(); // d", ["a /* b */ c", "d"]),
        ("a.c", "/* a /* b */ c(); // d", ["a /* b", "d"]),
        ("a.c", "// a \\\nb();\nc();", ["a \\\nb();"]),
        ("a.c", "/* never closed\nf(); // a", ["a"]),
        ("a.rs", 'r#"never closed\nf(); // a', ["a"]),
        ("A.java", '"""never closed\nf(); // a', ["a"]),
        ("a.cl", "kernel void f(); // a", ["a"]),
    ],
)
def test_where_comments_end(path, text, expected):
    assert [comment for _, comment in found(path, text)] == expected


def test_a_string_of_many_lines_is_not_taken_for_an_unclosed_quote():
    assert found("a.sh", 'awk \'\n# no\n\' a\necho "hello\n# yes\necho "a"\n') == [(5, "yes")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.scss", '@use "a";\n// one\na { b: url(//c/d); @extend .e; // two\n}\n'),
        ("a.less", "a,\n// one\nb { c: '/* no */' } /* two */\n"),
        ("a.cs", "#if A\n// one\n#else // two\n#endif\n"),
        ("a.cs", "#if !A\n// one\nf(); /* two */\n#endif\n"),
        ("a.cs", "#if A\n#else // one\nf(); /* two */\n#endif\n"),
        ("CMakeLists.txt", 'set(A "\\"")\n# one\nset(B "") # two\n'),
        ("a.py", 'def f():\n    "one"\nclass A: "two"\n'),
    ],
)
def test_comments_where_a_library_would_miss_them(path, text):
    assert found(path, text) == [(2, "one"), (3, "two")]


@pytest.mark.parametrize(
    ("path", "opening", "piece", "closing"),
    [
        ("a.sql", "SELECT '", '{"a": "it\'\'s -- no"} ', "'; -- yes"),
        ("a.sql", "SELECT '", "-- no\n", "'; -- yes"),
        ("a.sql", "SELECT 'never closed ", "QUJD", "\n-- yes"),
        ("a.R", 'a <- "', '# \\"no\\" ', '" # yes'),
        ("a.groovy", 'a = """', "// 'no'\n", '""" // yes'),
        ("a.ps1", "$a = '", "# no ", "' # yes"),
        ("a.ini", "a = ", "QU/JD", "\n# yes"),
        ("a.tf", 'a = "', "# no ", '" # yes'),
    ],
)
def test_a_reader_is_spared_an_enormous_literal(monkeypatch, path, opening, piece, closing):
    text = opening + piece * (abridge.LONG_WITH_LINES // len(piece) + 1) + closing
    lengths, read = [], readers._read_code
    monkeypatch.setattr(readers, "_read_code", lambda language, text: lengths.append(len(text)) or read(language, text))
    assert found(path, text) == [(text.count("\n") + 1, "yes")]
    assert max(lengths) < 1000


def test_a_comment_amid_a_docker_instruction():
    assert found("Dockerfile", 'RUN sed "s/^/#/" a && \\\n  # one\n  b\n# two\n') == [(2, "one"), (4, "two")]


def test_code_between_distant_apostrophes_is_not_taken_for_a_literal(monkeypatch):
    monkeypatch.setattr(abridge, "LONG_WITH_LINES", abridge.LONG)
    code = "SELECT 1;\n" * 1000
    text = f"-- don't\n{code}-- middle\n{code}-- won't\n"
    assert found("a.sql", text) == [(1, "don't"), (1002, "middle"), (2003, "won't")]


def test_a_long_comment_keeps_its_whole_text():
    words = "split this up " * abridge.LONG
    comment = f"{words}'{words}'"
    assert found("a.sql", f"-- {comment}\nSELECT 1; -- next") == [(1, comment), (2, "next")]


@pytest.mark.parametrize("text", ["created by " * 80_000, "region " + "ab" * 4000 + "!"], ids=["credit", "region"])
def test_a_long_comment_that_only_starts_like_a_directive_is_plain(text):
    assert [comment.role for comment in extract("a.c", f"// {text}\nint a;")] == ["plain"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_ten_megabyte_literals_are_read_in_a_third_of_a_gigabyte():
    script = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (333 << 20, 333 << 20))
from fessup.bot.comments.extract import extract
print(extract("a.sql", "SELECT '" + "some text " * 1_000_000 + "'; -- one")[0].text)
print(extract("a.tf", "a = <<EOF\\n" + ("QUJD" * 25 + "\\n") * 100_000 + "EOF\\n# two")[0].text)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "one\ntwo\n"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.js", 'u = "x://h/TODO"; // TODO: move host', [(1, "TODO: move host")]),
        ("a.c", "/*FIXME*/", [(1, "FIXME")]),
        ("a.py", "# TODO: fill in", [(1, "TODO: fill in")]),
        ("a.html", "<!-- TODO alt text -->", [(1, "TODO alt text")]),
        ("a.py", "# TODO: one\n# TODO: two\n# and more", [(1, "TODO: one"), (2, "TODO: two\nand more")]),
        ("a.py", "# TODO: one. FIXME: two", [(1, "TODO: one."), (1, "FIXME: two")]),
        ("a.py", "# TODO/FIXME: one", [(1, "TODO/FIXME: one")]),
        ("a.py", "# Reads rows.\n# Slowly.\nx = 1  # first\n", [(1, "Reads rows.\nSlowly."), (3, "first")]),
        ("a.py", 's = "größe 表"  # après\n# 表\n', [(1, "après"), (2, "表")]),
        ("a.py", "# fessup: ignore\n# TODO: later", [(1, "fessup: ignore\nTODO: later")]),
        (
            "a.js",
            "/**\n * Sums.\n *\n * @todo carry\n *\n * @param a\n */",
            [(1, "Sums."), (4, "@todo carry"), (6, "@param a")],
        ),
        ("a.py", 'def f():\n    """Sums."""\nclass A:\n    x = 1\n    """Count."""\n', [(2, "Sums."), (5, "Count.")]),
        ("a.rb", "=begin\nold\n=end\n", [(1, "old")]),
        ("a.sh", "#!/bin/sh\n# Builds it.\n", [(2, "Builds it.")]),
    ],
)
def test_items(path, text, expected):
    assert found(path, text) == expected


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("TODO", "TODO"),
        ("todo: retry", "TODO"),
        ("todo handle errors", "TODO"),
        ("@todo retry", "TODO"),
        ("TODO(#7): retry", "TODO"),
        ("TODO-12 retry", "TODO"),
        ("slow here. FIXME", "FIXME"),
        ("redefined to keep the logic above (fixme)", "FIXME"),
        ("finds todo, fixme and the like", None),
        ("counts each fixme comment", None),
        ("first line\n# TODO: second", "TODO"),
        ("HACK around the cache", "HACK"),
        ("XXX racy", "XXX"),
        ("noqa: E501 TODO: shorten", "TODO"),
        ("Todo el método usa caché", None),
        ("PIN shown as XXX-XXX", None),
        ("phone: XXX", None),
        ("Renders the TODO list", None),
        ("see TODO.md", None),
        ("pass context.TODO() here", None),
        ("matches `TODO` and `FIXME`", None),
        ("as the\n# TODO above says", None),
        ("Mastodon client", None),
        ("todos are sorted", None),
    ],
)
def test_tags(text, tag):
    assert extract("a.py", f"# {text}")[-1].tag == tag


def test_extra_tags():
    assert [one.tag for one in extract("a.py", "# DEBT: pay\n# a debt ledger", ("DEBT",))] == ["DEBT"]


@pytest.mark.parametrize(
    ("path", "text", "role"),
    [
        ("a.py", "# Copyright 2020 A\nimport os", "exempt"),
        ("a.py", "x = f()  # type: ignore[misc]", "exempt"),
        ("a.js", "// eslint-disable-next-line no-console\nconsole.log(1)", "exempt"),
        ("a.go", "//go:build linux\n\npackage p", "exempt"),
        ("a.go", 'package p\n// #include <a.h>\nimport "C"', "exempt"),
        ("a.cs", "// Arrange\nvar a = 1;", "exempt"),
        ("a.cpp", "namespace a {\n}  // namespace a", "exempt"),
        ("a.c", "#if A\n#endif /* A */", "exempt"),
        ("a.js", "try { f() } catch {\n  // ignore\n}", "exempt"),
        ("a.yml", "uses: a/b@0123abc # v4.1.0", "exempt"),
        ("a.py", "# ----- Users -----\nusers = []", "heading"),
        ("a.go", "package p\n// New makes one.\nfunc New() {}", "doc"),
        ("a.go", "package p\ntype A struct {\n\t// Name is the name.\n\tName string\n}", "doc"),
        ("a.go", "package p\nfunc f() {\n\t// Make one\n\tvar a = New()\n}", "plain"),
        ("a.proto", "// Fetches the models\nrpc FetchModels(Empty) returns (Models);", "doc"),
        ("a_test.go", "package p\nfunc f() {\n// Then there is a token\nrequire.True(t, hasToken)\n}", "exempt"),
        ("a.rb", "# Returns the name\ndef name; end", "doc"),
        ("a.rs", "/// The name.\nfn name() {}", "doc"),
        ("a.py", "# Slow on big inputs.\n# TODO: index", "lead-in"),
        ("a.js", "// type: 'bullet',\ncolor = 1", "plain"),
    ],
)
def test_roles(path, text, role):
    assert extract(path, text)[0].role == role


@pytest.mark.parametrize(
    ("path", "text", "without"),
    [
        ("a.py", "    # one\n    # two\nx = 1", ""),
        ("a.py", "x = 1  # one", "x = 1"),
        ("a.c", "f(/* one two */ 1);", None),
        ("a.c", "// one \\\nint a;", None),
        ("a.sh", "a \\\n# one\nb", None),
        ("a.py", 'def f():\n    """One."""', None),
        ("a.py", "# TODO: one", None),
        ("a.py", 's = "caf\ufffd"  # one', None),
    ],
)
def test_deleting_takes_the_comment_and_no_code(path, text, without):
    assert extract(path, text)[0].without == without


def test_code_leaves_other_comments_out():
    first = extract("a.py", "# one\na = 1  # two\nb = 2\n\n# three\nc = 3\n")[0]
    assert (first.code, first.reach) == ("a = 1\nb = 2\nc = 3", 2)


def notebook(*cells, **metadata):
    return {"cells": [{"cell_type": kind, "source": source} for kind, source in cells], "metadata": metadata}


def test_notebook_lines_are_the_files_own():
    text = json.dumps(notebook(("markdown", ["# TODO: no"]), ("code", ["%pip install a\n", "# TODO: yes"])), indent=1)
    ((line, comment),) = found("a.ipynb", text)
    assert comment == "TODO: yes"
    assert "# TODO: yes" in text.split("\n")[line - 1]


def test_notebook_on_one_line_in_another_language():
    text = json.dumps(notebook(("code", "val a = 1\n// TODO: yes\n"), kernelspec={"language": "scala"}))
    assert found("a.ipynb", text) == [(1, "TODO: yes")]


def test_broken_notebook_is_named():
    with pytest.raises(FessupError, match=r"a\.ipynb is not a valid notebook"):
        extract("a.ipynb", '{"cells": [')


CLEAN = 'name = "café"\n\n# TODO: cap size\nsize = 1  # bytes\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.encode("latin-1"),
        CLEAN.replace("# TODO: cap ", "#\xa0TODO:\xa0cap\xa0").encode(),
        CLEAN.encode().replace(b"caf", b"c\x81\rf"),
    ],
)
def test_however_it_was_saved(saved):
    assert found("a.py", decode(saved)) == [(3, "TODO: cap size"), (4, "bytes")]


@pytest.mark.parametrize("stray", [b"\0", b"\x81"])
def test_a_stray_byte_does_not_end_a_comment(stray):
    assert found("a.py", decode(b"# TODO: one" + stray + b" two\n# three\n")) == [(1, "TODO: one\ufffd two\nthree")]


def test_data_is_not_source():
    assert [language_of(path) for path in ("a.json", "a.svg", "README", "a.txt", "a.png", "man.1")] == [None] * 6


FRAGMENTS = ["#", "//", "/*", "*/", "<!--", "-->", '"', "'''", "\n", "\n", " ", "TODO:", "x", "é", "\\", "{", "}", "--"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(list(SAMPLES)), st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_any_text_gives_comments_inside_the_file(path, text):
    for comment in extract(path, text):
        assert 1 <= comment.line <= comment.end_line <= text.count("\n") + 1
        assert comment.text.split()[0] in "\n".join(text.split("\n")[comment.line - 1 : comment.end_line])
