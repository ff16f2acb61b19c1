import pytest

from namewright.evaluation.functions import Named, score_functions


def scores_of(*pairs, **fields):
    words = [(tuple(truth.split()), [tuple(name.split()) for name in ranked]) for truth, ranked in pairs]
    return score_functions([Named("", truth, ranked, 0, **fields) for truth, ranked in words])


def test_code2vec_counts_a_repeated_word_again():
    scores = scores_of(("get row count", ["count count all"]))
    assert (scores.word_precision, scores.word_recall, scores.word_f1) == pytest.approx((1 / 2, 1 / 3, 0.4))
    assert (scores.code2vec_precision, scores.code2vec_recall, scores.code2vec_f1) == pytest.approx(
        (2 / 3, 0.5, 4 / 7)
    )


def test_code2vec_joins_words_and_closes_up_ranks():
    scores = scores_of(("file name", ["$", "filename", "file name"]))
    assert (scores.top_1, scores.top_3, scores.code2vec_top_1, scores.code2vec_f1) == (0, 1, 1, 0)


def test_every_function_counts_in_our_figures():
    scores = scores_of(("add", ["add"]), ("remove", []), has_known_input=False)
    assert (scores.functions, scores.top_1, scores.word_recall, scores.code2vec_f1) == (2, 0.5, 0.5, 0)
