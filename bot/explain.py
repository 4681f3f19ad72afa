"""One comment's scores, and the words behind them."""

import json

from fessup.bot.comments.comment import Comment, Role
from fessup.bot.comments.delimiters import undelimit
from fessup.bot.comments.exempt import is_exempt
from fessup.bot.comments.tags import find_markers
from fessup.bot.judge import DEBT_THRESHOLD, UNHELPFUL_THRESHOLD, Judge
from fessup.bot.outputs.plain import inert
from fessup.model.errors import FessupError
from fessup.model.evidence import Word, weigh_words

_DELIMITERS = ("#", "//", "/*", "--", "<!--", '"""', "'''", ";")
# Backgrounds from pale to strong, each with the least share of the highest attention that earns it.
_SHADES = ((0.75, 208), (0.45, 215), (0.2, 223))


def explain(judge: Judge, text: str, code: str, format: str, colour: bool) -> str:
    comment = as_comment(text, code)
    (debt,), (unhelpful,) = judge.debt([comment]), judge.unhelpful([comment])
    is_debt, is_unhelpful = debt.score >= DEBT_THRESHOLD, unhelpful.score >= UNHELPFUL_THRESHOLD
    about_debt = is_debt or (not is_unhelpful and debt.score >= unhelpful.score)
    evidence = (debt if about_debt else unhelpful).evidence
    if format == "json":
        kinds = {"debt": debt.kind if is_debt else None, "unhelpful": unhelpful.kind if is_unhelpful else None}
        scores = {"debt": debt.score, "unhelpful": unhelpful.score, "evidence": evidence}
        return json.dumps({**scores, "kinds": kinds, "tag": comment.tag}) + "\n"

    shown = _inert_lines(comment.text)
    if colour and evidence and not comment.tag:
        (score,) = judge.scorer.debt([comment.text]) if about_debt else judge.scorer.unhelpful([comment])
        shown = _shaded(comment.text, weigh_words(judge.scorer.tokenizer, comment.text, score))
    return (
        f"> {shown}\n"
        f"debt       {debt.score:.2f}  {debt.kind if is_debt else 'no'}\n"
        f"unhelpful  {unhelpful.score:.2f}  {unhelpful.kind if is_unhelpful else 'no'}\n"
        f"evidence   {inert(', '.join(evidence)) or 'none'}\n"
    )


def as_comment(text: str, code: str) -> Comment:
    """`text` may come with its delimiters or without."""
    text = text.strip().encode(errors="replace").decode()
    if text.startswith(_DELIMITERS):
        text = "\n".join(undelimit(text).lines).strip()
    if not text:
        raise FessupError('the comment is empty; give its text, as in: fessup explain "good enough for now"')
    tag = next((marker.tag for marker in find_markers(text)), None)
    lines = [line.strip() for line in code.splitlines() if line.strip()][:4]
    role: Role = "exempt" if not tag and is_exempt(text) else "plain"
    return Comment(1, 1, text, "\n".join(lines), role=role, tag=tag, spaced=(True, False), reach=len(lines))


def _inert_lines(text: str) -> str:
    return "\n> ".join(map(inert, text.split("\n")))


def _shaded(text: str, words: list[Word]) -> str:
    highest = max(word.attention for word in words)
    parts, position = [], 0
    for start, end, attention in words:
        if shade := next((shade for least, shade in _SHADES if attention >= least * highest), None):
            parts += [_inert_lines(text[position:start]), f"\x1b[30;48;5;{shade}m{inert(text[start:end])}\x1b[0m"]
            position = end
    return "".join([*parts, _inert_lines(text[position:])])
