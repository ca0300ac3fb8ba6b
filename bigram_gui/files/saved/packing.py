"""From a project to the schema and its tensors."""

import json
from dataclasses import replace

import numpy as np

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.text.dataset import Dataset, WordList
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.files.saved import experiments
from bigram_gui.files.saved.schema import (
    PLAIN_PARTS,
    VERSION,
    SavedDataset,
    SavedList,
    SavedModel,
    SavedProject,
)
from bigram_gui.kinds.own import FIRST_CODE
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.project.project import Project, ProjectList

_CELLS_AT_ONCE = 250  # json holds the GIL for a whole call, and one paint needs it many times


def pack(project: Project) -> tuple[SavedProject, Tensors]:
    """A project as its description and its tensors."""
    packer = _Packer()
    lists = [packer.project_list(each) for each in project.lists]
    sheets = [packer.sheet(index, sheet) for index, sheet in enumerate(project.sheets)]
    saved = SavedProject(
        version=VERSION,
        datasets=packer.datasets,
        lists=lists,
        chosen=project.chosen_id,
        sheets=sheets,
        draft=None if project.draft == FIRST_CODE else project.draft,
        **{name: getattr(project, name) for name in PLAIN_PARTS},
    )
    return saved, {name: np.asarray(t, order="C") for name, t in packer.tensors.items()}


def _as_text(loss: float | None) -> str | None:
    return None if loss is None else repr(loss)


class _Packer:
    """Models share words and splits. Each is stored once, and is shared again on opening."""

    def __init__(self) -> None:
        self.tensors = Tensors()
        self.datasets: list[SavedDataset] = []
        self._dataset_at: dict[Dataset, int] = {}
        self._words_at: dict[WordList, int] = {}

    def project_list(self, words: ProjectList) -> SavedList:
        return SavedList(
            id=words.id,
            name=words.name,
            reading=words.reading.to_save(),
            dataset=self._dataset(words.dataset),
            models=[self._model(fitted, f"model.{fitted.id}") for fitted in words.models],
            current=words.current_id,
            experiments=[*map(experiments.packed, words.experiments)],
        )

    def sheet(self, index: int, sheet: Sheet) -> Sheet:
        """Its rows go in a tensor, since safetensors allows only 100 MB of metadata."""
        step = max(1, _CELLS_AT_ONCE // len(sheet.header))
        lines = bytearray()
        for start in range(0, len(sheet.rows), step):
            lines += json.dumps(sheet.rows[start : start + step]).encode() + b"\n"
        self.tensors[f"sheet.{index}.rows"] = np.frombuffer(lines, dtype=np.uint8)
        return replace(sheet, rows=())

    def _model(self, fitted: Fitted, prefix: str) -> SavedModel:
        self._add(f"{prefix}.weights", fitted.recipe.pack(fitted.model))
        history = None if fitted.parts else fitted.history  # a blend's is that of its last part
        if history is not None:
            for curve in ("nll", "loss", "rates", "seconds", "validation"):
                self.tensors[f"{prefix}.history.{curve}"] = getattr(history, curve)
            self.tensors[f"{prefix}.history.legs"] = np.array(history.segments, dtype=np.float64)
            self._add(f"{prefix}.history.updates", history.updates)
        if point := fitted.checkpoint:
            self._add(f"{prefix}.optimiser", point.memory)
            for name, frame in (("latest", point.latest), ("best", point.best)):
                if frame.network is not fitted.model:
                    self._add(f"{prefix}.{name}", frame.network.packed())
        return SavedModel(
            id=fitted.id,
            kind=fitted.recipe.kind,
            settings=fitted.recipe.saved(),
            dataset=self._dataset(fitted.dataset),
            name=fitted.custom_name,
            warning=fitted.warning,
            seconds=fitted.seconds,
            train_nll=repr(fitted.train_nll),
            validation_nll=_as_text(fitted.validation_nll),
            loss=_as_text(fitted.loss),
            on_every_word=fitted.on_every_word,
            lost_words=fitted.lost_words,
            colour=fitted.colour,
            kept_step=None if history is None else history.kept_step,
            best=(point.best.step, repr(point.best_loss)) if point else None,
            parts=[self._model(part, f"{prefix}.part.{n}") for n, part in enumerate(fitted.parts)],
        )

    def _add(self, prefix: str, tensors: Tensors) -> None:
        self.tensors |= {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}

    def _dataset(self, dataset: Dataset) -> int:
        if dataset in self._dataset_at:
            return self._dataset_at[dataset]
        index = self._dataset_at[dataset] = len(self.datasets)
        parts = [dataset.listed, *dataset.given_parts]
        corpora = [dataset.whole, dataset.validation, dataset.test][: len(parts)]
        for number, corpus in enumerate(corpora):
            assert corpus
            self.tensors[f"dataset.{index}.stream.{number}"] = corpus.stream
        if dataset.split is not None:
            self.tensors[f"dataset.{index}.split"] = dataset.split
        saved = SavedDataset(
            parts=[self._words(part) for part in parts],
            spelling=dataset.vocabulary.spelling,
            tokens=[*dataset.vocabulary.tokens],
            holdout_seed=dataset.holdout_seed,
            merges=[*dataset.vocabulary.merges],
            merge_steps=[*dataset.merge_steps],
        )
        self.datasets.append(saved)
        return index

    def _words(self, words: WordList) -> int:
        if words in self._words_at:
            return self._words_at[words]
        index = self._words_at[words] = len(self._words_at)
        for name, texts in (("text", words.words), ("spelt", words.spelt)):
            if texts is not None:
                joined = "\n".join(texts).encode()
                self.tensors[f"words.{index}.{name}"] = np.frombuffer(joined, dtype=np.uint8)
        for name, numbers in (("weights", words.weights), ("counts", words.counts)):
            if numbers is not None:
                self.tensors[f"words.{index}.{name}"] = numbers
        return index
