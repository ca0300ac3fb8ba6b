"""The third chapter: from batch norm to a network of one's own. Its prose is in lesson-3.md."""

from dataclasses import replace

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.progress import Task, finish
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.views.insides import MOST_EXAMPLES, Passes, Tree
from bigram_gui.course.lesson import typical_word
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.own import FIRST_CODE, Own
from bigram_gui.kinds.recipe import Fitted, Recipe
from bigram_gui.kinds.wavenet import WaveNet
from bigram_gui.neural.own_code import Code
from bigram_gui.project.health import layer_signs
from bigram_gui.project.inside import PASSES, TREE, look_inside
from bigram_gui.ui.lesson import networks
from bigram_gui.ui.lesson.networks import ALIKE, BIGRAM, SMALL, on_validation, training
from bigram_gui.ui.lesson.steps import Chapter, Plan, RightAnswer, Scene, band, known
from bigram_gui.ui.widgets.formats import arrow, loss, percent

_LARGE_SCALE = 5
_NEW_LAYER = "self.hidden = nn.GRU(16, 64, batch_first=True)"
_NEW_CALL = "x, _ = self.hidden(x)"
_WITH_MEMORY = FIRST_CODE.replace("self.hidden = nn.Linear(16, 64)", _NEW_LAYER).replace(
    "x = torch.tanh(self.hidden(x))", _NEW_CALL
)


def _signed(value: float) -> str:
    return f"{value:.3g}".replace("-", "−")


def _batch_norm(dataset: Dataset) -> Task[Plan]:
    def saturated(fitted: Fitted) -> float:
        assert isinstance(fitted.recipe, MLP)
        learner = finish(fitted.recipe.learner(dataset))
        return max(layer_signs(learner, fitted.network)["stuck"].shares.values())

    def answer(models: list[Fitted]) -> RightAnswer:
        without, with_norm = saturated(models[0]), saturated(models[-1])
        values = {
            "without": f"{100 * without:.0f}\u00a0%",
            "with_norm": f"{100 * with_norm:.0f}\u00a0%",
        }
        return RightAnswer(band(with_norm, 0.15, 0.4), values)

    deep = replace(SMALL, embedding=10, depth=3, init_scale=_LARGE_SCALE, output_scale=1)
    plain = yield from replace(deep, steps=networks.SHORT_RUN).resolved(dataset)
    _, running = training(replace(plain, norm="batch"), plain)
    return Plan(
        {"scale": str(_LARGE_SCALE)},
        ["Under 15 %", "From 15 % to 40 %", "40 % or more"],
        Scene(lambda views: views.train("health"), (BIGRAM, plain)),
        replace(running, view=lambda views: views.train("health")),
        answer,
    )


def _one_layer(dataset: Dataset) -> Task[MLP]:
    """It has each of the five layers whose formulas are shown."""
    recipe = replace(SMALL, embedding=4, width=16, norm="batch", steps=networks.SHORT_RUN)
    return recipe.resolved(dataset)


def _inside(recipe: Recipe, word: str, position: int, view: str, step: str = "") -> Scene:
    return Scene(lambda views: views.inside(word, position, view, step), (recipe,))


def _there_and_back(dataset: Dataset, layer: str) -> Task[tuple[Scene, Scene]]:
    recipe, word = (yield from _one_layer(dataset)), typical_word(dataset)
    there, back = (
        _inside(recipe, word, 1, PASSES, f"{way} {layer} 1") for way in ("forward", "back")
    )
    return there, back


def _first_card(fitted: Fitted, word: str, step: str) -> Floats:
    """Its numbers, as the page has them."""
    passes = finish(look_inside(fitted, word, 1, PASSES, step)).found
    assert isinstance(passes, Passes)
    return passes.stages[0].grids[0].values


def _first_gradient(dataset: Dataset) -> Task[Plan]:
    word, labels = typical_word(dataset), dataset.vocabulary.labels
    first, second, *_ = (*dataset.vocabulary.encode(word), 0)

    def answer(models: list[Fitted]) -> RightAnswer:
        rows = _first_card(models[-1], word, "back Cross-entropy 1")
        gradient = float(rows[1].min())
        chance = f"{1 + gradient * len(rows):.3f}"
        values = {"gradient": _signed(gradient), "chance": chance, "examples": str(len(rows))}
        return RightAnswer(1, values)

    values = {"transition": arrow(labels[first], labels[second])}
    scenes = yield from _there_and_back(dataset, "Cross-entropy")
    return Plan(values, ["None", "One", "About half"], *scenes, answer)


def _chain_rule(dataset: Dataset) -> Task[Plan]:
    def answer(models: list[Fitted]) -> RightAnswer:
        y = _first_card(models[-1], typical_word(dataset), "forward Tanh 1")
        flattest = float(y.flat[np.abs(y).argmax()])
        return RightAnswer(0, {"flattest": _signed(flattest), "share": percent(1 - flattest**2)})

    scenes = yield from _there_and_back(dataset, "Tanh")
    return Plan({}, ["About 2 %", "About half", "About 99 %"], *scenes, answer)


def _embedding_rows(dataset: Dataset) -> Task[Plan]:
    word, size = typical_word(dataset), len(dataset.vocabulary)
    used = len({0, *dataset.vocabulary.encode(word)[: MOST_EXAMPLES - 1]})
    counts = sorted({1, used, size})
    values = {"used": str(used)}
    scenes = yield from _there_and_back(dataset, "Embedding")
    return Plan(values, [f"{count:,}" for count in counts], *scenes, known(counts.index(used)))


def _wavenet(dataset: Dataset) -> Task[Plan]:
    word, choices = typical_word(dataset), ["3", "4", "7"]
    end = len(dataset.vocabulary.encode(word))

    def answer(models: list[Fitted]) -> RightAnswer:
        tree = finish(look_inside(models[-1], word, end, TREE)).found
        assert isinstance(tree, Tree)
        return RightAnswer(choices.index(levels := str(len(tree.levels))), {"levels": levels})

    flat = replace((yield from _one_layer(dataset)), context=8)
    wavenet = WaveNet(context=8, width=32, batch_size=64, steps=networks.SHORT_RUN)
    telling = _inside((yield from wavenet.resolved(dataset)), word, end, TREE)
    return Plan({}, choices, _inside(flat, word, end, TREE), telling, answer)


def _own(code: str, dataset: Dataset) -> Task[Own]:
    return Own(Code(code, allowed=True), steps=networks.SHORT_RUN).resolved(dataset)


def _on_the_code_page(recipe: Own) -> Scene:
    return Scene(lambda views: views.train("code"), (BIGRAM,), network=recipe)


def _reading_code(dataset: Dataset) -> Task[Plan]:
    def answer(models: list[Fitted]) -> RightAnswer:
        bigram, own = (loss(each.validation_nll) for each in models)
        return RightAnswer(0, {"bigram_nll": bigram, "validation_nll": own})

    recipe = yield from _own(FIRST_CODE, dataset)
    choices = ["One", "Sixteen", "All of the word so far"]
    return Plan({}, choices, _on_the_code_page(recipe), training(recipe)[1], answer)


def _changing_code(dataset: Dataset) -> Task[Plan]:
    def answer(models: list[Fitted]) -> RightAnswer:
        before, after = on_validation(models[0]), on_validation(models[-1])
        right = band(after - before, -ALIKE, ALIKE)
        verdicts = (
            "Two lines have made a bigram into a recurrent network.",
            "On this list, and in so short a run, a memory makes little difference.",
            "On this list it uses its memory to learn the training words by heart.",
        )
        verdict = verdicts[right] + networks.if_overfitting(models[-1])
        values = {"before": loss(before), "after": loss(after), "verdict": verdict}
        return RightAnswer(right, values)

    first = yield from _own(FIRST_CODE, dataset)
    changed = yield from _own(_WITH_MEMORY, dataset)
    return Plan(
        {"new_layer": _NEW_LAYER, "new_call": _NEW_CALL},
        ["It falls", "About the same", "It rises"],
        _on_the_code_page(first),
        training(changed, first)[1],
        answer,
    )


DEEPER = Chapter(
    "Going deeper",
    (
        _batch_norm,
        _first_gradient,
        _chain_rule,
        _embedding_rows,
        _wavenet,
        _reading_code,
        _changing_code,
    ),
    holds_out=True,
)
