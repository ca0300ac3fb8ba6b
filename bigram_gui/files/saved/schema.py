"""Format version 4, as docs/files.md describes it.

A job's settings and picks are stored as the dataclasses that the project holds, field by field.
Lists and models have classes of their own here. Where an earlier version lacks a setting, its
migration says what that version meant.
"""

from dataclasses import fields
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.reading import Reading
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.project.answers import Prediction
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.project.picks import Picks
from bigram_gui.project.project import Project
from bigram_gui.project.study_settings import ScoreSettings, Study
from bigram_gui.project.train_settings import ExperimentSettings, NetworkSettings
from bigram_gui.project.world import World

VERSION = 4
# The fields that `Project` and `SavedProject` hold in the same form.
PLAIN_PARTS = {each.name for each in fields(Project)} - {"lists", "chosen_id", "sheets", "draft"}

Index: TypeAlias = Annotated[int, Meta(ge=0)]
Settings: TypeAlias = dict[str, Any]
Loss: TypeAlias = str  # a float as text, because JSON has no infinity


class SavedDataset(Struct, kw_only=True, forbid_unknown_fields=True):
    """A word list's tokens and split.

    Tensors: `dataset.N.stream.P` for each part, and `dataset.N.split` with a seed.
    """

    # Indices of word lists: the list itself, then validation and test words from files.
    # Their tensors are `words.N.text`, and perhaps `.spelt`, `.weights` and `.counts`.
    parts: Annotated[list[Index], Meta(min_length=1, max_length=3)]
    spelling: Spelling
    tokens: Annotated[list[str], Meta(min_length=2)]
    holdout_seed: int | None
    merges: list[tuple[str, str]] = []  # pairs of tokens, in the order in which they were merged
    merge_steps: list[tuple[str, str] | int] = []  # a pair, or so many of the commonest pairs


class SavedModel(Struct, kw_only=True, forbid_unknown_fields=True):
    """A fitted model's settings and losses.

    Its tensors start with `model.ID.`, and those of a part with `model.ID.part.N.`.

    They are `weights.*` as its kind packs them, and for a run `history.*`, `optimiser.*`, and the
    weights `latest.*` and `best.*` where those are not the kept ones.
    """

    id: str
    kind: str
    settings: Settings
    dataset: Index
    name: str
    warning: str
    seconds: float
    train_nll: Loss  # "nan" for a run that was copied while it went on
    validation_nll: Loss | None
    loss: Loss | None
    on_every_word: bool = False
    lost_words: bool = False
    colour: Index = 0
    kept_step: Index | None = None  # of its history, that the weights come from. None: the last
    best: tuple[Index, Loss] | None = None  # a step and its loss, if the run can go on exactly
    parts: list["SavedModel"] = []  # a blend's networks


class SavedTrial(Struct, kw_only=True, forbid_unknown_fields=True):
    """One run of an experiment: its figures and curves, without weights."""

    place: Index  # among the runs, where the seed varies fastest and the first setting slowest
    settings: Settings  # as the run chose them
    losses: list[Loss | None]  # training and validation
    parameters: int | None
    seconds: float | None
    note: str
    training: tuple[tuple[int, float], ...]  # steps done, and NLL
    validation: tuple[tuple[int, float], ...]


class SavedExperiment(Struct, kw_only=True, forbid_unknown_fields=True):
    """An experiment's plan, and the runs of it that are done."""

    id: str
    kind: str
    settings: Settings
    varied: dict[str, tuple[str | int | float, ...]]
    seeds: int
    glance: bool
    words: int  # CRC-32 of the tokens, and of the training and validation words with their weights
    trials: list[SavedTrial]


class SavedList(Struct, kw_only=True, forbid_unknown_fields=True):
    """A word list with its models and experiments."""

    id: str
    name: str
    reading: Reading
    dataset: Index
    models: list[SavedModel]
    current: str
    experiments: list[SavedExperiment] = []


class SavedProject(Struct, kw_only=True, forbid_unknown_fields=True):
    """The whole description that stands in a file's metadata."""

    version: int
    datasets: list[SavedDataset]
    lists: list[SavedList]
    chosen: str
    sampler: SampleSettings
    naming: NameSettings = NameSettings()  # of the chosen list or pattern
    world: World = World()
    sheets: list[Sheet] = []  # `sheet.N.rows` adds to the rows of each
    names: Picks = Picks()
    scoring: ScoreSettings = ScoreSettings()
    study: Study = Study()
    matched: Picks = Picks()
    pseudowords: Picks = Picks()
    answers: dict[str, Prediction] = {}  # by the lesson's step
    task: str = ""
    written_answer: str = ""
    network: NetworkSettings = NetworkSettings()
    followed: NetworkSettings | None = None
    draft: str | None = None  # None is the code that the editor starts with
    experiment: ExperimentSettings = ExperimentSettings()
    view: dict[str, str | bool | int | float] = {}
