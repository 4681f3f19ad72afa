"""Reports made by hand, for what only rendering decides."""

from fessup.bot.report import Finding, Report, Tally


def finding(**changes):
    usual = {"path": "a.py", "line": 1, "category": "debt", "kind": "design", "status": "new", "counted": True}
    usual |= {"tag": "TODO", "score": 1.0, "text": "TODO: batch", "evidence": ("TODO",)}
    line = changes.get("line", 1)
    return Finding(**usual | {"end_line": line, "fingerprint": f"print{line}"} | changes)


def report(*findings, budget=0, **changes):
    def tally(category, budget):
        statuses = [each.status for each in findings if each.category == category and each.counted]
        return Tally(category, None, statuses.count("new"), statuses.count("removed"), budget)

    usual = {"tallies": (tally("debt", budget), tally("unhelpful", None)), "base": "b" * 40, "head": "c" * 40}
    return Report(findings, "weights", **usual | changes)
