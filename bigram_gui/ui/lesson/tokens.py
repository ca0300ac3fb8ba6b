"""The fourth chapter: from pairs to tokens. Its prose is in lesson-4.md."""

from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.course.lesson import typical_word
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.ui.lesson.steps import Chapter, Plan, RightAnswer, Scene, known
from bigram_gui.ui.widgets.formats import loss, number

_MANY = 50


def _merged(dataset: Dataset, times: int) -> Task[Dataset]:
    merged = yield from dataset.merged(times)
    if merged.vocabulary == dataset.vocabulary:
        raise BigramError("This step needs a list that has a word of two tokens or more.")
    return merged


def _one_merge(dataset: Dataset) -> Task[Plan]:
    merged = yield from _merged(dataset, 1)
    old, new = dataset.vocabulary, merged.vocabulary
    pair = new.merges[-1]
    first, second, token = old.ids[pair[0]], old.ids[pair[1]], new.ids[new.joined(pair)]
    before, after = (float(each.pairs.top.counts.sum()) for each in (dataset, merged))
    values = {
        "first": old.labels[first],
        "second": old.labels[second],
        "token": new.labels[token],
        "before": number(before),
        "after": number(after),
        "tokens": f"{len(new):,}",
    }
    return Plan(
        values,
        ["It loses a row and a column", "It stays the same size", "It gains a row and a column"],
        Scene(lambda views: views.table("counts", ((first,), second)), (Counts(),)),
        Scene(lambda views: views.table("counts", ((token,), 0)), (Counts(),), dataset=merged),
        known(2),
    )


def _many_merges(dataset: Dataset) -> Task[Plan]:
    merged = yield from _merged(dataset, _MANY)
    plain = yield from Counts().fit(dataset)
    vocabulary, word = merged.vocabulary, typical_word(dataset)

    def per_token(fitted: Fitted) -> float:
        return fitted.train_nll if fitted.validation_nll is None else fitted.validation_nll

    def answer(models: list[Fitted]) -> RightAnswer:
        new = models[-1]
        is_better = new.nll_per_letter < plain.nll_per_letter
        values = {
            "token_nll": loss(per_token(new)),
            "letter_nll": loss(new.nll_per_letter),
            "old_letter_nll": loss(plain.nll_per_letter),
            "verdict": "The model is better, since it now looks back over several letters."
            if is_better
            else "The model is no better: this list is too short to fill the larger table.",
        }
        return RightAnswer(int(per_token(new) > per_token(plain)), values)

    earlier = len(dataset.vocabulary.merges)
    values = {
        "merges": counted(len(vocabulary.merges) - earlier, "more merge" if earlier else "merge"),
        "spelled": " · ".join(vocabulary.labels[token] for token in vocabulary.encode(word)),
        "old_nll": loss(per_token(plain)),
    }
    same_smoothing = (plain.recipe,)  # so that only the tokens change
    return Plan(
        values,
        ["It falls", "It rises"],
        Scene(lambda views: views.table("probabilities"), same_smoothing),
        Scene(lambda views: views.table("probabilities"), same_smoothing, dataset=merged),
        answer,
    )


TOKENS = Chapter("From pairs to tokens", (_one_merge, _many_merges))
