import csv

from pytest import approx


def test_the_largest_cells_of_a_view_are_ranked(bigram):
    assert bigram("table --top 2")[:2] == ["rank,context,next,count", "1,n,.,6791"]
    (top,) = csv.DictReader(bigram("table --top 1 --show probabilities"))
    assert (top["context"], top["next"]) == ("q", "u")
    anywhere, seen = (
        next(csv.DictReader(bigram(f"table --top 1 --show surprise {more}")))
        for more in ("", "--seen")
    )
    assert (anywhere["count"], seen["count"] != "0") == ("0", True)
    assert "from 1" in bigram("table --top 0", fails=True)


def test_merges_are_saved_and_compared_per_letter(bigram):
    fitted = bigram("fit --built-in towns --holdout --merges 5 --json -o a.bigram")
    assert fitted["nll_per_letter"] < fitted["validation_nll"]
    (row,) = bigram("compare --open a.bigram --json")["models"]
    assert row["nll_per_letter"] == approx(fitted["nll_per_letter"])
    assert "drop --merges" in bigram("fit --open a.bigram --merges 2", fails=True)
