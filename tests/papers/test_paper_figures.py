"""The arithmetic of the figures, and what keeps a test set out of training."""

import numpy
import pytest

from fessup.bot.comments.comment import Comment
from fessup.model.papers import hatd, irse, usefulness
from fessup.model.papers.detector import Guess, training_targets
from fessup.model.papers.java import JavaRow
from fessup.model.papers.verdicts import NETWORK, Outcomes, by_project
from fessup.model.papers.wild import balanced


def java(project, text, original, corrected=None):
    return JavaRow(project, text, {"original": original, "corrected": original if corrected is None else corrected})


def rated(text, useful):
    return irse.Rated(Comment(1, 1, text, ""), useful)


def test_a_text_under_test_is_not_trained_on_in_any_spelling():
    rows = [java("a", "Ugly  hack", True), java("a", "maybe", True), java("b", "maybe", False, corrected=True)]
    assert training_targets(rows, "original", ["ugly hack"]) == {"maybe": 0.5}
    assert training_targets(rows, "corrected", ["other"]) == {"Ugly  hack": 1, "maybe": 1}


def test_a_project_has_no_say_in_its_threshold():
    def project(debt, clean):
        return Outcomes(numpy.array([True, False]), numpy.array([False, False]), numpy.array([debt, clean]))

    table = by_project({"low": project(0.3, 0.105), "high": project(0.9, 0.605)}, NETWORK)
    assert table["low"] == {"precision": 0, "recall": 0, "F1": 0, "threshold": 0.61}
    assert table["high"] == {"precision": 0.5, "recall": 1, "F1": 2 / 3, "threshold": 0.11}
    assert table["mean"]["F1"] == 1 / 3


def test_each_method_is_scored_on_both_labels_with_and_without_duplicates():
    scores = {"TODO: sort": 0.0, "ugly": 0.9, "FIXME: stub": 0.0, "plain": 0.0}
    rows = [
        row
        for name in "ab"
        for row in (
            java(name, "TODO: sort", True),
            java(name, "ugly", True),
            *[java(name, "FIXME: stub", False, corrected=True)] * 4,
            java(name, "plain", False),
        )
    ]
    guesses = {name: {text: Guess(score, []) for text, score in scores.items()} for name in "ab"}
    means = hatd.accuracy("title", rows, guesses)["title"]
    assert {name: (row["F1"], row["F1 without duplicates"]) for name, row in means.items()} == {
        "original labels, tags alone": (2 / 7, 1 / 2),
        "original labels, network alone": (2 / 3, 2 / 3),
        "original labels, tags and network": (1 / 2, 4 / 5),
        "corrected labels, tags alone": (10 / 11, 4 / 5),
        "corrected labels, network alone": (2 / 7, 1 / 2),
        "corrected labels, tags and network": (1, 1),
    }


def test_patterns_count_distinct_debt_and_hold_only_words():
    evidence = {"one": ["Hack", "a|b"], "two": ["hack", "for now"], "clean": ["hack"]}
    rows = [java("a", "one", True), java("a", "one", True), java("a", "two", True), java("a", "clean", False)]
    guesses = {"a": {text: Guess(1.0, phrases) for text, phrases in evidence.items()}}
    assert hatd.patterns("a", rows, guesses) == {"hack": {"comments": 2}, "for now": {"comments": 1}}


def test_balanced_accuracy_is_that_of_the_papers_own_sample():
    truth, flagged = numpy.array([True, False, True, False]), numpy.array([True, True, False, False])
    figures = balanced(truth, flagged, [38, 12, 500, 4500])
    assert figures["accuracy, half flagged"] == pytest.approx(0.83)
    assert figures["accuracy, half debt"] == pytest.approx((38 / 538 + 4500 / 4512) / 2)


def test_only_the_random_split_shares_texts():
    rows = [rated(f"{word} {number}", True) for number in range(50) for word in ("loop", "Loop", "LOOP", "loop ")]

    def shared(split):
        training, test = ({row.comment.text.split()[1] for row in part} for part in split)
        return training & test

    splits = irse.splits(rows, seed=0)
    assert [len(split.test) for split in splits.values()] == [20, 20]
    assert shared(splits["random"]) and not shared(splits["grouped"])


def test_added_data_brings_in_no_test_text():
    split = irse.Split([rated("old", True)], [rated("tested", True)])
    larger = usefulness.enlarged(split, [rated("Tested", False), rated("new", False)])
    assert larger == ([rated("old", True), rated("new", False)], split.test)


def test_logistic_regression_wants_more_than_even_odds():
    training = [rated("word", True)] * 55 + [rated("word", False)] * 45
    verdicts = usefulness.baselines(irse.Split(training, [rated("word", True)]))
    assert verdicts == {"logistic regression": [False], "SVM": [True], "naive Bayes": [True]}


def test_words_are_lemmatised():
    assert usefulness.lemmas("Freed the buffers") == ["free", "the", "buffer"]


def test_the_confusion_matrix_is_named_the_right_way_round():
    figures = usefulness.figures([True] * 3 + [False] * 7, [True, False, False, True, True, True] + [False] * 4)
    assert figures == pytest.approx(
        {
            "accuracy": 0.5,
            "F1": 2 / 7,
            "macro-F1": (2 / 7 + 8 / 13) / 2,
            "true useful": 1,
            "false not useful": 2,
            "false useful": 3,
            "true not useful": 4,
        }
    )
