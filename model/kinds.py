"""What each model can call a comment."""

from typing import Literal

Task = Literal["debt", "unhelpful"]

KINDS: dict[Task, tuple[str, ...]] = {
    "debt": ("design", "defect", "requirement", "test", "docs"),
    "unhelpful": ("obvious", "dead", "history", "vague"),
}
