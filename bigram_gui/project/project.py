"""All that a user works on, as one frozen value. Every change makes a new one."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeAlias

from bigram_gui.core.errors import BigramError
from bigram_gui.core.progress import finish
from bigram_gui.core.sampling.settings import SampleSettings
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.reading import Reading, ReadOptions, Source
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.kinds.counts import Counts
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import Fitted, new_id
from bigram_gui.project.answers import Answers, Prediction
from bigram_gui.project.experiments import Experiment
from bigram_gui.project.name_settings import NameSettings
from bigram_gui.project.picks import Pick, Picks, Topic
from bigram_gui.project.study_settings import ScoreSettings, Study
from bigram_gui.project.train_settings import ExperimentSettings, NetworkSettings
from bigram_gui.project.world import SavedPattern, World

Value: TypeAlias = str | bool | int | float  # of one of the window's controls


@dataclass(frozen=True)
class Origin:
    """What a list was read from, kept so that it can be read again in another way."""

    source: Source
    options: ReadOptions
    typed: bool = False  # it exists nowhere else


@dataclass(frozen=True)
class ProjectList:
    """A word list with its models."""

    name: str
    dataset: Dataset
    reading: Reading
    models: tuple[Fitted, ...]
    current_id: str
    origin: Origin | None = field(default=None, compare=False)  # not saved
    id: str = field(default_factory=new_id)
    experiments: tuple[Experiment, ...] = ()

    @property
    def current(self) -> Fitted:
        return next(fitted for fitted in self.models if fitted.id == self.current_id)

    @property
    def current_first(self) -> list[Fitted]:
        return sorted(self.models, key=lambda fitted: fitted.id != self.current_id)

    @property
    def usable(self) -> list[Fitted]:
        """The current one first, and without any that can only be listed."""
        return [fitted for fitted in self.current_first if not fitted.model.why_unusable]

    @property
    def usable_alike(self) -> list[Fitted]:
        """Those of `usable` whose losses per token can stand beside the current model's."""
        merges = self.current.dataset.vocabulary.merges
        return [fitted for fitted in self.usable if fitted.dataset.vocabulary.merges == merges]

    @property
    def counts(self) -> Fitted | None:
        """The count model that others are compared with. In the window, a list always has one."""
        return next((f for f in self.current_first if isinstance(f.recipe, Counts)), None)

    @property
    def smoothing(self) -> float:
        recipe = self.counts.recipe if self.counts else finish(Counts().resolved(self.dataset))
        return float(recipe.values()["smoothing"])

    def model(self, model_id: str) -> Fitted | None:
        return next((fitted for fitted in self.models if fitted.id == model_id), None)

    def selecting(self, model_id: str) -> "ProjectList":
        return replace(self, current_id=model_id) if self.model(model_id) else self

    def adding(self, fitted: Fitted) -> "ProjectList":
        name = _distinct(fitted.name, {other.name for other in self.models})
        if name != fitted.name:
            fitted = replace(fitted, custom_name=name)
        if fitted.trained:  # with the first colour that no other run has
            taken = {other.colour for other in self.models if other.trained}
            free = next(colour for colour in count() if colour not in taken)
            fitted = fitted if fitted.colour == free else replace(fitted, colour=free)
        return replace(self, models=(*self.models, fitted))

    def replacing(self, new: Fitted) -> "ProjectList":
        """`new` takes the place and the name of the model with its id, if that is still there."""
        models = (
            replace(new, custom_name=old.custom_name, colour=old.colour)
            if old.id == new.id
            else old
            for old in self.models
        )
        return replace(self, models=tuple(models))

    def renaming(self, model_id: str, name: str) -> "ProjectList":
        if name := " ".join(name.split()):  # with none, it goes back to its usual name
            name = _distinct(name, {f.name for f in self.models if f.id != model_id})
        models = (replace(f, custom_name=name) if f.id == model_id else f for f in self.models)
        return replace(self, models=tuple(models))

    def deleting(self, model_id: str) -> "ProjectList":
        kept = replace(self, models=tuple(f for f in self.models if f.id != model_id))
        if kept.counts is None:
            raise BigramError("The last count model stays: the Table tab compares others with it.")
        return kept if model_id != self.current_id else kept.selecting(kept.usable[0].id)

    def with_experiment(self, new: Experiment) -> "ProjectList":
        """As the latest, and in place of any that asks for the same runs."""
        others = (each for each in self.experiments if not each.is_like(new))
        return replace(self, experiments=(*others, new))

    def updating(self, new: Experiment) -> "ProjectList":
        """`new` takes the place of the experiment with its id, if that is there."""
        experiments = (new if each.id == new.id else each for each in self.experiments)
        return replace(self, experiments=tuple(experiments))

    def without(self, old: Experiment) -> "ProjectList":
        return replace(self, experiments=tuple(e for e in self.experiments if e.id != old.id))


@dataclass(frozen=True)
class Project:
    """All of a user's work: the lists with their models, and each job's settings and picks."""

    lists: tuple[ProjectList, ...]
    chosen_id: str
    sampler: SampleSettings = field(default_factory=SampleSettings)
    naming: NameSettings = field(default_factory=NameSettings)  # those of `naming_id`
    world: World = field(default_factory=World)
    sheets: tuple[Sheet, ...] = ()
    names: Picks = field(default_factory=Picks)
    scoring: ScoreSettings = field(default_factory=ScoreSettings)
    study: Study = field(default_factory=Study)
    matched: Picks = field(default_factory=Picks)
    pseudowords: Picks = field(default_factory=Picks)
    answers: Answers = field(default_factory=dict)  # in the lesson
    task: str = ""  # a teacher's, in Markdown
    written_answer: str = ""  # a student's, to the task
    network: NetworkSettings = field(default_factory=NetworkSettings)  # as the user last set it
    # While the form shows a run's settings instead. That is no work, and so no step to undo.
    followed: NetworkSettings | None = field(default=None, compare=False)
    draft: str = FIRST_CODE  # of the user's own network
    experiment: ExperimentSettings = field(default_factory=ExperimentSettings)
    # How it is looked at, such as the open tab: see ui/shell/inputs.py.
    view: Mapping[str, Value] = field(default_factory=dict, compare=False)  # as it was saved

    @classmethod
    def of(cls, only: ProjectList) -> "Project":
        return cls((only,), only.id)

    @property
    def chosen(self) -> ProjectList:
        """The list that the tabs show and the commands use."""
        return next(each for each in self.lists if each.id == self.chosen_id)

    @property
    def network_in_view(self) -> NetworkSettings:
        return self.followed or self.network

    @property
    def code_in_view(self) -> str:
        return self.draft if (code := self.network_in_view.code) is None else code

    @property
    def shortlist(self) -> tuple[str, ...]:
        return tuple(pick.text for pick in self.names.having("kept"))

    @property
    def naming_id(self) -> str:
        """Of the pattern that names come from, or else of the chosen list."""
        return self.world.pattern_id or self.chosen_id

    def naming_of(self, source_id: str) -> NameSettings:
        if source_id == self.naming_id:
            return self.naming
        return self.world.settings.get(source_id, NameSettings())

    def find(self, list_id: str) -> ProjectList | None:
        return next((each for each in self.lists if each.id == list_id), None)

    def changing(self, list_id: str, edit: Callable[[ProjectList], ProjectList]) -> "Project":
        lists = (edit(each) if each.id == list_id else each for each in self.lists)
        return replace(self, lists=tuple(lists))

    def choosing(self, list_id: str) -> "Project":
        return self._turning_to(list_id, "") if self.find(list_id) else self

    def choosing_pattern(self, pattern_id: str) -> "Project":
        return self._turning_to(self.chosen_id, pattern_id)

    def _turning_to(self, list_id: str, pattern_id: str) -> "Project":
        """Each list and pattern has its own settings for names, which come into view with it."""
        settings = {**self.world.settings, self.naming_id: self.naming}
        naming = settings.pop(pattern_id or list_id, NameSettings())
        settings = {key: each for key, each in settings.items() if each != NameSettings()}
        world = replace(self.world, pattern_id=pattern_id, settings=settings)
        return replace(self, chosen_id=list_id, naming=naming, world=world)

    def with_pattern(self, new: SavedPattern) -> "Project":
        return replace(self, world=self.world.with_pattern(new)).choosing_pattern(new.id)

    def without_pattern(self) -> "Project":
        """Without the one that names come from."""
        back = self.choosing(self.chosen_id)
        return replace(back, world=back.world.without(self.world.pattern_id))

    def adding(self, new: ProjectList) -> "Project":
        new = replace(new, name=_distinct(new.name, {each.name for each in self.lists}))
        return replace(self, lists=(*self.lists, new)).choosing(new.id)

    def renaming(self, list_id: str, name: str) -> "Project":
        if not (name := " ".join(name.split())):
            raise BigramError("A list needs a name.")
        name = _distinct(name, {each.name for each in self.lists if each.id != list_id})
        old = self.find(list_id)
        names = [each.name for each in self.lists]
        world = self.world.renaming_list(old.name, name, names) if old else self.world
        renamed = replace(self, world=world)
        return renamed.changing(list_id, lambda each: replace(each, name=name))

    def removing(self, list_id: str) -> "Project":
        kept = replace(self, lists=tuple(each for each in self.lists if each.id != list_id))
        if not kept.lists:
            raise BigramError("A project needs one list. Add another before you remove this one.")
        kept = kept if list_id != self.chosen_id else kept.choosing(kept.lists[-1].id)
        return replace(kept, world=kept.world.without(list_id))

    def picks(self, topic: Topic) -> Picks:
        picks: Picks = getattr(self, topic)
        return picks

    def with_picks(self, topic: Topic, picks: Picks) -> "Project":
        return replace(self, **{topic: picks})  # type: ignore[arg-type]

    def with_study(self, **parts: Any) -> "Project":
        return replace(self, study=replace(self.study, **parts))

    def marking(self, topic: Topic, picks: list[Pick]) -> "Project":
        return self.with_picks(topic, self.picks(topic).marking(picks))

    def answering(self, step: str, prediction: Prediction) -> "Project":
        return replace(self, answers={**self.answers, step: prediction})


Edit: TypeAlias = Callable[[Project], Project]
ListEdit: TypeAlias = Callable[[ProjectList], ProjectList]


def list_with(fitted: Fitted, dataset: Dataset, reading: Reading) -> ProjectList:
    """A new list that has this one model."""
    return ProjectList(reading.name, dataset, reading, (fitted,), fitted.id)


def _distinct(name: str, taken: Collection[str]) -> str:
    if name not in taken:
        return name
    return next(new for number in count(2) if (new := f"{name} ({number})") not in taken)
