"""Every setting, defined once: the same name is a flag, an action input and a key in the settings file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from fessup.bot import values
from fessup.bot.comments.decode import decode
from fessup.model.errors import FessupError

FILES = ("fessup.toml", "pyproject.toml")
KINDS = ("design", "defect", "requirement", "test", "docs", "obvious", "dead", "history", "vague")


def _about(parse: Callable[[object], object], meaning: str, commands: str = "check scan") -> dict[str, Any]:
    return {"parse": parse, "help": meaning, "commands": commands.split()}


@dataclass(frozen=True, slots=True)
class Settings:
    budget: int | None = field(
        default=None, metadata=_about(values.count, "The most net new debt comments that a change may bring.", "check")
    )
    unhelpful_budget: int | None = field(
        default=None,
        metadata=_about(values.count, "The most net new unhelpful comments that a change may bring.", "check"),
    )
    path_budgets: tuple[tuple[str, int], ...] = field(
        default=(), metadata=_about(values.budgets, "Further debt budgets, each for the files of one glob.", "check")
    )
    unhelpful_path_budgets: tuple[tuple[str, int], ...] = field(
        default=(), metadata=_about(values.budgets, "The same for unhelpful comments.", "check")
    )
    debt_threshold: float | None = field(
        default=None, metadata=_about(values.probability, "The score from which a comment is debt.")
    )
    unhelpful_threshold: float | None = field(
        default=None, metadata=_about(values.probability, "The score from which a comment is unhelpful.")
    )
    include: tuple[str, ...] = field(default=(), metadata=_about(values.globs, "Check only files that match a glob."))
    exclude: tuple[str, ...] = field(default=(), metadata=_about(values.globs, "Skip files that match a glob."))
    tags: tuple[str, ...] = field(default=(), metadata=_about(values.tags, "Further task markers that mean debt."))
    ignore_kinds: tuple[str, ...] = field(
        default=(), metadata=_about(values.some_of(KINDS), "Kinds of finding to leave out.")
    )
    ticket_is_free: bool = field(
        default=False, metadata=_about(values.switch, "Do not charge debt that cites a ticket.", "check")
    )
    model: str | None = field(
        default=None, metadata=_about(values.text, "The folder of a model that `fessup train` wrote.")
    )
    device: str = field(
        default="auto", metadata=_about(values.one_of(("auto", "cpu", "cuda")), "Where the models run.")
    )
    inline: str = field(
        default="over-budget",
        metadata=_about(values.one_of(("always", "over-budget", "never")), "When to comment on single lines.", ""),
    )
    waiver_label: str = field(
        default="debt-accepted", metadata=_about(values.text, "The pull request label that lets an overrun pass.", "")
    )
    template: str | None = field(
        default=None, metadata=_about(values.text, "The path of a Jinja template for the summary.", "")
    )
    name: str | None = field(default=None, metadata=_about(values.text, "Keeps the summaries of two jobs apart.", ""))

    @property
    def has_budget(self) -> bool:
        overall = self.budget is not None or self.unhelpful_budget is not None
        return overall or bool(self.path_budgets or self.unhelpful_path_budgets)


SETTINGS = {each.name.replace("_", "-"): each for each in fields(Settings)}
"""Each setting by its public name."""


def load(read: Callable[[str], bytes | None], overrides: Mapping[str, str] | None = None, where: str = "") -> Settings:
    """The settings file that `read` gives, under the overrides, which have public names. An empty one is unset."""
    settings = Settings()
    for name in FILES:
        table = _table(name, read(name), name + where)
        if table is not None:
            settings = _apply(settings, table, f" in {name}{where}")
            break
    return _apply(settings, {key: value for key, value in (overrides or {}).items() if value.strip()}, "")


def load_if_valid(read: Callable[[str], bytes | None]) -> Settings | None:
    try:
        return load(read)
    except FessupError:
        return None


def _table(name: str, data: bytes | None, source: str) -> Mapping[str, object] | None:
    text = decode(data or b"")
    if data is None or (name == "pyproject.toml" and "fessup" not in text):
        return None
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FessupError(f"{source} is not valid TOML: {error}. Correct that line.") from None
    tools = document.get("tool")
    table = tools.get("fessup") if isinstance(tools, dict) else None
    if name == "fessup.toml" and (table is None or len(document) > 1):
        return document
    if table is not None and not isinstance(table, dict):
        raise FessupError(f"tool.fessup in {source} is not a table. Put the settings under [tool.fessup].")
    return table


def _apply(settings: Settings, table: Mapping[str, object], source: str) -> Settings:
    parsed = {}
    for key, value in table.items():
        if key not in SETTINGS:
            raise FessupError(f"Unknown setting {key!r}{source}. {_suggest(key, SETTINGS)}")
        if isinstance(value, dict) and (strays := [name for name in value if name in SETTINGS]):
            raise FessupError(
                f"{strays[0]}{source} stands under [{key}], where it would be a glob. Move it above that line, or"
                f' write "{strays[0]}/" for a folder.'
            )
        try:
            parsed[SETTINGS[key].name] = SETTINGS[key].metadata["parse"](value)
        except ValueError as wanted:
            raise FessupError(f"{key}{source} cannot be {value!r:.80}. Give {wanted}.") from None
    return replace(settings, **parsed)


def _suggest(key: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(key.lower().replace("_", "-"), list(known), n=1)
    return f"Did you mean {close[0]!r}?" if close else f"The settings are: {', '.join(known)}."
