"""A backtest as text or as JSON."""

from collections.abc import Iterator

from fessup.bot import __version__
from fessup.bot.outputs.json import dumps
from fessup.bot.outputs.plain import inert
from fessup.bot.outputs.quoting import one_line
from fessup.bot.outputs.wording import several
from fessup.bot.report import Category
from fessup.bot.survey.backtest import Backtest, Replay

_CATEGORIES: tuple[Category, ...] = ("debt", "unhelpful")
_USUAL_BUDGETS = (0, 1, 2, 3, 5, 10, 20, 50, 100)
_MOST_CHANGES = 5


def render(result: Backtest, format: str) -> str:
    if format == "json":
        return dumps(_document(result))
    return "".join(inert(line) + "\n" for line in _lines(result))


def _budgets(result: Backtest) -> list[int]:
    """The usual ones that fail something, each category's least that fails nothing, and those that are set."""
    enough = [max(0, *(replay.net(category) for replay in result.checked)) for category in _CATEGORIES]
    chosen = (budget for budget in (result.settings.budget, result.settings.unhelpful_budget) if budget is not None)
    return sorted({*(budget for budget in _USUAL_BUDGETS if budget < max(enough)), *enough, *chosen})


def _over_budget(result: Backtest) -> int | None:
    return sum(replay.over_budget for replay in result.checked) if result.settings.has_budget else None


def _document(result: Backtest) -> dict[str, object]:
    return {
        "version": 1,
        "fessup": __version__,
        "model": result.model,
        "tip": result.tip,
        "checked": len(result.checked),
        "over_budget": _over_budget(result),
        "budgets": [
            {"budget": budget} | {category: result.failures(category, budget) for category in _CATEGORIES}
            for budget in _budgets(result)
        ],
        "changes": list(map(_change, result.replays)),
        "notes": result.notes,
    }


def _change(replay: Replay) -> dict[str, object]:
    return {
        "commit": replay.commit,
        "date": replay.date,
        "subject": replay.subject,
        **{category: None if replay.error else replay.net(category) for category in _CATEGORIES},
        "over_budget": replay.over_budget,
        "error": replay.error,
    }


def _lines(result: Backtest) -> Iterator[str]:
    checked = result.checked
    yield f"Of {several(len(checked), 'change')} from {checked[-1].date} to {checked[0].date}, these would have failed:"
    yield ""
    yield f"  {'N':>5}  {'budget = N':>12}  {'unhelpful-budget = N':>20}"
    for budget in _budgets(result):
        debt, unhelpful = (_share(result.failures(category, budget), len(checked)) for category in _CATEGORIES)
        yield f"  {budget:>5}  {debt:>12}  {unhelpful:>20}"
    for category in _CATEGORIES:
        yield from _largest(checked, category)
    yield ""
    yield from (f"Not checked: {replay.commit[:10]} {replay.error}" for replay in result.replays if replay.error)
    yield from result.notes
    over = _over_budget(result)
    closing = "No budget is set." if over is None else f"Your budgets would have failed {over} of {len(checked)}."
    yield f"{closing} [fessup {__version__}, {result.model}]"


def _share(part: int, whole: int) -> str:
    return f"{part} {f'({part / whole:.0%})':>6}"


def _largest(replays: list[Replay], category: Category) -> Iterator[str]:
    adding = sorted((each for each in replays if each.net(category) > 0), key=lambda each: -each.net(category))
    if adding:
        yield ""
        yield f"Most net new {category} comments:"
    for each in adding[:_MOST_CHANGES]:
        yield f"  {each.net(category):>+5}  {each.commit[:10]}  {each.date}  {one_line(each.subject, 80)}"
