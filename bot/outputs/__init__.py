"""Each module here renders a Report in the format that it is named for."""

from importlib import import_module

from fessup.bot.report import Report

FORMATS = ("text", "json", "markdown", "sarif", "gitlab", "html")


def render(report: Report, format: str) -> str:
    rendered: str = import_module(f"{__name__}.{format}").render(report)
    return rendered
