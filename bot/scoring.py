"""Asks the judge about comments, under the settings."""

from collections.abc import Iterator

from fessup.bot.judge import DEBT_THRESHOLD, UNHELPFUL_THRESHOLD, Judge
from fessup.bot.ledger.entries import Scores
from fessup.bot.ledger.spot import Spot
from fessup.bot.report import Suppressed
from fessup.bot.settings import Settings


def score(spots: list[Spot], judge: Judge, settings: Settings) -> tuple[Scores, Scores]:
    spots = [spot for spot in spots if not spot.is_suppressed]
    comments = [spot.comment for spot in spots]
    least_debt = settings.debt_threshold or DEBT_THRESHOLD
    least_unhelpful = settings.unhelpful_threshold or UNHELPFUL_THRESHOLD
    debt = dict(zip(spots, judge.debt(comments, least_debt), strict=True))
    unhelpful = dict(zip(spots, judge.unhelpful(comments, least_unhelpful), strict=True))
    return (
        Scores("debt", debt, least_debt, settings.ignore_kinds),
        Scores("unhelpful", unhelpful, least_unhelpful, settings.ignore_kinds),
    )


def suppressions(spot: Spot, categories: tuple[Scores, Scores], added: bool = False) -> Iterator[Suppressed]:
    if spot.is_suppressed:
        yield Suppressed(spot.path, spot.comment.line, "marked to be ignored", added)
    for scores in categories:
        if scores.reaches(spot) and not scores.is_finding(spot):
            yield Suppressed(spot.path, spot.comment.line, f"the kind {scores.verdicts[spot].kind} is ignored", False)
