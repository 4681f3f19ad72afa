"""Stock phrases that admit debt, in words too rare for the networks to have learnt."""

import re

SCORE = 0.9

_PHRASE = re.compile(
    r"""\b(?:
    stop-?gap|klud?g(?:e|ey|y)|band-?aid|quick(?:\sand\s|-and-)dirty
    |(?:stand-in|stub(?:bed)?|hard-?coded|copied\sfrom)\b[^.]{0,40}\buntil
    |real\s(?:version|implementation)\b[^.]{0,30}\b(?:would|should)
    |not\s(?:yet\sfixed|fixed\syet)
    )\b""",
    re.I | re.X,
)
_CLUES = ("gap", "klu", "aid", "dirty", "until", "real", "fixed")


def stock_phrase(text: str) -> str | None:
    # Looking for plain words first spares most comments the slower pattern.
    if any(map(text.lower().__contains__, _CLUES)) and (found := _PHRASE.search(text)):
        return found[0]
    return None
