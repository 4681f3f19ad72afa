"""Parsers for the values of settings. Each takes a TOML value or a string, and says what it wants in a ValueError."""

import re
from collections.abc import Callable
from contextlib import suppress

from fessup.bot.globs import matcher

_MATCHES_NOTHING = re.compile(r"^(?!#).*(?:\\(?:\w|\*\*|\*\.)|//|(?<![^/!])\.\.?(?:/|$))")


def count(value: object) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", str(value).strip()):
        raise ValueError("a whole number, 0 or more")
    return int(str(value))


def probability(value: object) -> float:
    with suppress(ValueError):
        if 0 < (number := float(str(value))) <= 1:
            return number
    raise ValueError("a number above 0 and at most 1")


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false"):
        raise ValueError("true or false")
    return word == "true"


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\n" in value.strip():
        raise ValueError("one line of text")
    return value.strip()


def one_of(choices: tuple[str, ...]) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if str(value).strip() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return str(value).strip()

    return parse


def some_of(choices: tuple[str, ...]) -> Callable[[object], tuple[str, ...]]:
    return lambda value: tuple(map(one_of(choices), _items(value)))


def tags(value: object) -> tuple[str, ...]:
    words = _items(value)
    if not all(re.fullmatch(r"\w[\w-]*", word) for word in words):
        raise ValueError("single words, such as DEBT")
    return words


def globs(value: object) -> tuple[str, ...]:
    if re.search(r"\{.*,.*\}", str(value) if isinstance(value, str) else "\n".join(_items(value))):
        raise ValueError("each glob on its own, as in .gitignore, which has no {a,b}")
    patterns = tuple(re.sub(r"^(!?)\.(?:/|$)", r"\1/", pattern) for pattern in _items(value))
    # Each of these matches no file, and as `include` or a path budget would pass every change unchecked.
    if any(map(_MATCHES_NOTHING.search, patterns)):
        raise ValueError("globs that start at the repository's root and have / between folders, such as src/legacy/")
    if patterns and all(pattern.startswith(("!", "#")) for pattern in patterns):
        raise ValueError("a glob that matches something: ! only takes files back out, and # starts a comment")
    try:
        matcher(patterns)
    except (ValueError, re.error):
        raise ValueError("globs as in .gitignore, such as src/legacy/ or *.sql") from None
    return patterns


def budgets(value: object) -> tuple[tuple[str, int], ...]:
    try:
        pairs = value.items() if isinstance(value, dict) else [item.rsplit("=", 1) for item in _items(value)]
        return tuple((globs([pattern])[0], count(budget)) for pattern, budget in pairs)
    except (ValueError, IndexError):
        raise ValueError('a whole number for each glob: "pay/" = 0 in a table, or pay/=0 in a flag or input') from None


def _items(value: object) -> tuple[str, ...]:
    items = re.split(r"[,\n]", value) if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("a list of strings")
    return tuple(item.strip() for item in items if item.strip())
