"""Tells a task marker from the same word in a sentence, a name or a placeholder."""

import re
from functools import cache
from typing import NamedTuple

from fessup.bot.comments.comment import Comment

TAGS = ("TODO", "FIXME", "HACK", "XXX")

_CONTEXT = 40
_GLUED_BEFORE = re.compile(r"""(?:[\w`"'$%=<{|+&]|\w[./\\:-]|\w\(|(?<!/)/|[\w)]\.)\Z""")
_GLUED_AFTER = re.compile(r"""[`"'>}|=]|[.\\-](?:[Xx\d]|(?<=\.)[a-z])|\(\)|::|\s*=[^>]|/[a-z]|,\s+[A-Z]{3,}\b""")
_ANNOTATION = re.compile(r"(?:^|\s)[@\\]\Z")
_LABELLED = re.compile(r"\s?[:\uff1a]|\s?[(\[][^()\[\]\n]{1,60}[)\]](?:\s*[:-]|\s|$)")
_OPENS_SENTENCE = re.compile(r"(?:^|[\n.!?;:(\[*#,)\u2014]|//|\s-+|[^\x00-\x7f])[\s\-*!>]*\Z")
_MENTIONED = re.compile(
    r"(?i)\b(?:the|an?|this|that|these|each|every|any|no|all|of|or|and|as|like|with|for|to|in|from|see|e\.g\."
    r"|contains?|has|have|per)\s+\Z"
)
_NAMES_A_THING = re.compile(
    r"(?i)[ -](?:lists?|items?|apps?|comments?|markers?|entry|entries|tools?|state|column|above|below)\b"
)
_ORDER = re.compile(
    r"(?i)[ \t]*$|\s+-|[!?,.]|\s+(?:add|allow|avoid|change|check|clean|consider|convert|delete|document|drop|figure"
    r"|find|fix|get|handle|implement|improve|make|maybe|move|needs?|optimi[sz]e|refactor|remove|rename|replace|return"
    r"|review|should|support|test|this|update|use|verify|we|why|write)\b"
)
_LISTED = re.compile(r"(?i)todo\W*\Z")
_SAME_TASK = re.compile(r"[\s/,:&|!()\[\]-]*")


class Marker(NamedTuple):
    start: int
    end: int
    tag: str


@cache
def _words(extra: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    names = {tag.lower(): tag for tag in (*extra, *TAGS)}
    return re.compile("|".join(map(_word, sorted(names, key=len, reverse=True))), re.I | re.A), names


def _word(name: str) -> str:
    """Text in a script without spaces may follow at once. Only a tag with other cased letters needs Unicode's rules."""
    has_other_letters = not name.isascii() and name != name.upper()
    return rf"(?{'u' if has_other_letters else 'a'}:{re.escape(name)}(?!\w))"


def find_markers(text: str, extra: tuple[str, ...] = ()) -> list[Marker]:
    """Each task's marker, in order. `TODO/FIXME` and `XXX HACK` mark one task."""
    pattern, names = _words(extra)
    if not any(map(text.lower().__contains__, names)):
        return []
    markers: list[Marker] = []
    for word in pattern.finditer(text):
        gap = text[markers[-1].end : word.start()] if markers and word.start() - markers[-1].end < 5 else "\n"
        if "\n" not in gap and _SAME_TASK.fullmatch(gap):
            continue
        before = text[max(0, word.start() - _CONTEXT) : word.start()]
        tag = names.get(word[0].lower())
        if tag and _marks_a_task(before, word[0], text[word.end() : word.end() + 2 * _CONTEXT], tag):
            markers.append(Marker(word.start(), word.end(), tag))
    return markers


def _marks_a_task(before: str, word: str, after: str, tag: str) -> bool:
    if _GLUED_AFTER.match(after) and not (tag != "XXX" and re.match(r"-\d", after)):
        return False
    if tag != "XXX" and _ANNOTATION.search(before):
        return True
    if _GLUED_BEFORE.search(before):
        return False
    opens, labelled = _OPENS_SENTENCE.search(before), _LABELLED.match(after)
    if word != tag and not word.isupper():
        starts = opens and not _MENTIONED.search(before) and not before.rstrip(" ").endswith((",", "("))
        if tag == "FIXME":
            return not _MENTIONED.search(before) and not _NAMES_A_THING.match(after) and not _LISTED.search(before)
        if tag == "TODO" and not before.strip():
            return bool(labelled or _ORDER.match(after.partition("\n")[0]))
        return bool(starts and labelled) and (tag != "XXX" or not before.strip())
    if labelled:
        return bool(opens) or not _MENTIONED.search(before)
    if _MENTIONED.search(before) or _NAMES_A_THING.match(after):
        return False
    if tag == "XXX":
        return (
            bool(opens) and not before.rstrip(" ").endswith((":", "(", "[", ",", ")")) and after[:1] not in (")", "]")
        )
    return bool(opens) or tag != "TODO" or bool(_ORDER.match(after.partition("\n")[0]))


def from_marker(comment: Comment) -> str:
    """The text from its task marker on, which rewrapping the words before the marker leaves as it was."""
    markers = find_markers(comment.text, (comment.tag,)) if comment.tag else []
    return comment.text[markers[0].start :] if markers else comment.text
