"""The second chapter: from held-out words to attention. Its prose is in lesson-2.md.

Its networks are small, so that each trains in a few seconds. Every answer is measured on them.
"""

import math
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import listed
from bigram_gui.core.history import History
from bigram_gui.core.measures.scoring import score_word
from bigram_gui.core.progress import Task
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.vocabulary import BOUNDARY
from bigram_gui.core.views.insides import walk_through
from bigram_gui.course.lesson import typical_word
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.mlp import MLP
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.kinds.rnn import RNN
from bigram_gui.kinds.training import NetworkRecipe
from bigram_gui.kinds.transformer import Transformer
from bigram_gui.ui.lesson.steps import Chapter, Plan, RightAnswer, Scene, band, known
from bigram_gui.ui.widgets.formats import loss, number, percent

BIGRAM, _LONG = Counts(), Counts(context=5, smoothing=0.001)
SMALL = replace(MLP.lecture(), embedding=2, width=64, batch_size=64, learning_rate=0.3)
_HIGH_RATE, _LARGE_SCALE, _SMALL_BATCH = 10, 50, 8
_LAST_STEPS = 100  # enough for the noise of small batches to average out
ALIKE = 0.05  # losses closer than this count as the same
STEPS, SHORT_RUN = 1000, 400


def on_validation(fitted: Fitted) -> float:
    assert fitted.validation_nll is not None
    return fitted.validation_nll


def training(network: NetworkRecipe, *others: NetworkRecipe) -> tuple[Scene, Scene]:
    """The Train tab set up, and then running."""
    ready = Scene(lambda views: views.train(), (*others, BIGRAM), network=network)
    return ready, replace(ready, trains=True)


def if_overfitting(fitted: Fitted) -> str:
    """On a short list, the picture and the figures are from long before the run's end."""
    if not (fitted.history and fitted.history.overfitting()):
        return ""
    return (
        " On this list the network soon overfits, and the dotted validation curve climbs. So the "
        f"window shows step {fitted.history.kept_step:,}, marked “kept”, where it did best."
    )


def _comparing(*models: Counts) -> Scene:
    return Scene(lambda views: views.tab("Compare"), models)


def _held_out(dataset: Dataset) -> Task[Plan]:
    bigram = yield from BIGRAM.fit(dataset)
    right = band(on_validation(bigram) - bigram.train_nll, -0.1, 0.1)
    verdicts = (
        "These few words happen to be easier. A small sample can be lucky.",
        "The table is too small to remember single words, so what it learned holds for new ones.",
        "With so few words to count, the table has mistaken some accidents for rules.",
    )
    values = {
        "train_nll": loss(bigram.train_nll),
        "validation_nll": loss(bigram.validation_nll),
        "verdict": verdicts[right],
    }
    choices = ["Lower", "The same, within 0.1", "Higher"]
    data = Scene(lambda views: views.tab("Data"))
    return Plan(values, choices, data, _comparing(BIGRAM), known(right))


def _overfitting(dataset: Dataset) -> Task[Plan]:
    short, long = (yield from BIGRAM.fit(dataset)), (yield from _LONG.fit(dataset))
    long_wins = on_validation(long) < on_validation(short)
    verdict = "The long context has learned its words by heart, so it does badly on new ones."
    if long_wins:
        verdict = "This list is large or regular enough for the long context to win all the same."
    values = {
        "short_train": loss(short.train_nll),
        "long_train": loss(long.train_nll),
        "short_validation": loss(short.validation_nll),
        "long_validation": loss(long.validation_nll),
        "verdict": verdict,
    }
    scenes = _comparing(BIGRAM), _comparing(BIGRAM, _LONG)
    return Plan(values, ["The bigram", "The long context"], *scenes, known(int(long_wins)))


def _embeddings(dataset: Dataset) -> Task[Plan]:
    labels = dataset.vocabulary.labels
    token, *others = dataset.commonest[1:5].tolist()
    others = others or [BOUNDARY]
    choices = [labels[other] for other in others]

    def answer(models: list[Fitted]) -> RightAnswer:
        points = models[-1].network.weights["embedding.weight"]  # [V, 2]
        nearest = int(np.linalg.norm(points[others] - points[token], axis=1).argmin())
        values = {"nearest": choices[nearest], "overfitting": if_overfitting(models[-1])}
        return RightAnswer(nearest, values)

    scenes = training((yield from replace(SMALL, steps=3 * STEPS).resolved(dataset)))
    return Plan({"token": labels[token], "others": listed(choices)}, choices, *scenes, answer)


def _mini_batches(dataset: Dataset) -> Task[Plan]:
    def answer(models: list[Fitted]) -> RightAnswer:
        history = models[-1].history
        assert history
        rises = float((np.diff(history.nll) > 0).mean())
        values = {
            "rises": percent(rises),
            "last_loss": loss(float(history.nll[-_LAST_STEPS:].mean()), 1),
            "overfitting": if_overfitting(models[-1]),
        }
        return RightAnswer(band(rises, 0.02, 0.3), values)

    recipe = replace(SMALL, batch_size=_SMALL_BATCH, learning_rate=0.1, steps=STEPS)
    values = {"batch_size": str(_SMALL_BATCH)}
    choices = ["Hardly ever", "Now and then", "About every other step"]
    return Plan(values, choices, *training((yield from recipe.resolved(dataset))), answer)


def _why_it_looks_better(bold: History, calm: Fitted, guessing: float) -> str:
    """On a short list, the one curve that stays in the plot can end low."""
    last_check = bold.validation_at(len(bold))
    if last_check is None or bold.recent_nll(len(bold)) > max(guessing, on_validation(calm)):
        return ""
    where = ", far above the top of the plot" if last_check > 2 * guessing else ""
    return (
        " The solid curve does come down, once the rate is cut to a tenth halfway. But that is on "
        f"its training words. The dotted validation curve ends at {last_check:.1f}{where}."
    )


def _best_reached(fitted: Fitted) -> float:
    """By training. A run that diverged keeps its random start, which no rate has earned."""
    assert fitted.history
    if fitted.history.kept_step:
        return on_validation(fitted)
    return min(filter(math.isfinite, fitted.history.validation[:, 1].tolist()), default=math.inf)


def _rate(dataset: Dataset) -> Task[Plan]:
    recipe = yield from replace(SMALL, steps=STEPS).resolved(dataset)

    def answer(models: list[Fitted]) -> RightAnswer:
        calm, bold = models[0], models[-1]
        assert bold.history
        right = band(_best_reached(bold) - _best_reached(calm), -ALIKE, ALIKE)
        verdicts = (
            "On this list the higher rate does better, which is rare.",
            "On this list the higher rate makes little difference.",
            "The larger steps have made it worse.",
        )
        verdict = verdicts[right]
        if not bold.history.kept_step:
            start = loss(bold.validation_nll)
            verdict += f" So the run keeps its random starting weights, which score {start}."
        if right == 2:
            verdict += _why_it_looks_better(bold.history, calm, dataset.uniform_nll)
        values = {"calm_nll": loss(_best_reached(calm)), "bold_nll": loss(_best_reached(bold))}
        return RightAnswer(right, values | {"verdict": verdict})

    values = {
        "rate": f"{SMALL.learning_rate:g}",
        "high_rate": number(_HIGH_RATE),
        "steps": f"{STEPS:,}",
    }
    scenes = training(replace(recipe, learning_rate=_HIGH_RATE), recipe)
    return Plan(values, ["Lower", "About the same", "Higher"], *scenes, answer)


def _healthy_start(dataset: Dataset) -> Task[Plan]:
    def answer(models: list[Fitted]) -> RightAnswer:
        assert models[-1].history
        first = float(models[-1].history.nll[0])
        right = band(first - dataset.uniform_nll, -0.2, 0.2)
        return RightAnswer(right, {"first_loss": loss(first)})

    recipe = replace(SMALL, init_scale=_LARGE_SCALE, learning_rate=0.1, steps=SHORT_RUN)
    ready, running = training((yield from recipe.resolved(dataset)))
    running = replace(running, view=lambda views: views.train("health"))
    choices = ["Lower than that", "About the same", "Higher than that"]
    return Plan({"scale": str(_LARGE_SCALE)}, choices, ready, running, answer)


def _reading(recipe: RNN | Transformer, word: str, dataset: Dataset) -> tuple[Scene, Scene]:
    """Inside the trained network: the word's start, which gives nothing away, and then all."""
    spelling = dataset.vocabulary.spelling
    tokens = spelling.split(word)
    start = spelling.separator.join(tokens[:2]).strip()
    return (
        Scene(lambda views: views.inside(start, 0), (recipe,)),
        Scene(lambda views: views.inside(word, len(tokens)), (recipe,)),
    )


def _memory(dataset: Dataset) -> Task[Plan]:
    bigram, word = (yield from BIGRAM.fit(dataset)), typical_word(dataset)
    ids = dataset.vocabulary.encode(word)

    def chance_of_ending(fitted: Fitted) -> float:
        return math.exp(-score_word(fitted.model, word).steps[-1].surprise)

    def answer(models: list[Fitted]) -> RightAnswer:
        chance = chance_of_ending(models[-1])
        values = {"network_end": percent(chance), "validation_nll": loss(models[-1].validation_nll)}
        return RightAnswer(int(chance > chance_of_ending(bigram)), values)

    values = {
        "last": dataset.vocabulary.labels[ids[-1]],
        "bigram_end": percent(chance_of_ending(bigram)),
        "bigram_nll": loss(bigram.validation_nll),
    }
    recipe = yield from RNN(embedding=16, width=64, steps=SHORT_RUN).resolved(dataset)
    choices = ["Less than the bigram", "More than the bigram"]
    return Plan(values, choices, *_reading(recipe, word, dataset), answer)


def _attention(dataset: Dataset) -> Task[Plan]:
    word = typical_word(dataset)
    length = len(dataset.vocabulary.encode(word))

    def answer(models: list[Fitted]) -> RightAnswer:
        walk = walk_through(models[-1].model, word, length)
        insides = models[-1].recipe.insides(models[-1].model, walk)
        assert insides
        first_head = next(stage.grids[0] for stage in insides.stages if stage.grids[0].columns)
        shares = first_head.values[-1]  # [positions]
        place = int(shares.argmax())
        looked_at = f"{walk.read[place]}, the word’s token {place}" if place else "the first dot"
        values = {"share": percent(float(shares[place])), "looked_at": looked_at}
        return RightAnswer(min(length - place, 2), values)

    recipe = Transformer(width=32, depth=1, steps=SHORT_RUN)
    scenes = _reading((yield from recipe.resolved(dataset)), word, dataset)
    choices = ["At the last token", "At the one before it", "Further back"]
    return Plan({}, choices, *scenes, answer)


NETWORKS = Chapter(
    "Networks",
    (
        _held_out,
        _overfitting,
        _embeddings,
        _mini_batches,
        _rate,
        _healthy_start,
        _memory,
        _attention,
    ),
    holds_out=True,
)
