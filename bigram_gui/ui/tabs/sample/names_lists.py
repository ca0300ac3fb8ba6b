"""Which of the project's lists the names come from: one, a blend, or a part from each."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from bigram_gui.core.sampling.names.settings import MAX_WEIGHT, Share
from bigram_gui.project.project import Project, ProjectList
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.widgets.controls import Choice, button, silently, small_button, switch
from bigram_gui.ui.widgets.fields import Number
from bigram_gui.ui.widgets.formats import caption, tooltip
from bigram_gui.ui.widgets.layout import column, holding, order_tabs, row
from bigram_gui.ui.widgets.style_picker import pick_built_in

_WAYS = {
    "Blend their styles": None,
    "Join with a space": " ",
    "Join with a hyphen": "-",
    "Join with nothing": "",
}
_ABOUT_WAYS = (
    "Blending gives single names half-way between the styles. Joining takes a part from each "
    "list, as in first name and surname."
)


@dataclass(frozen=True)
class _Row:
    widget: QWidget
    used: QCheckBox
    weight: Number


def _first_words(words: ProjectList) -> str:
    """A tooltip that tells “Typed list” from “Typed list (2)”."""
    return tooltip(", ".join(words.dataset.listed.as_spelt[:4]) + "…")


def _mixing_in_the_chosen(project: Project) -> Project:
    """Or a list that is added while mixing would seem to do nothing."""
    mix = [share for share in project.naming.mix if project.find(share.list_id)]
    if not mix or project.chosen_id in [share.list_id for share in mix]:
        return project
    return replace(project, naming=replace(project.naming, mix=(*mix, Share(project.chosen_id))))


class NameLists(QWidget):
    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__()
        self._workspace = workspace
        self.rows: dict[str, _Row] = {}
        self.chosen = Choice("List", "The list whose style the names take.", letters=10)
        self.chosen.currentIndexChanged.connect(self._choose)
        self.paste = button(
            "Paste a list…",
            "Type or paste your own examples. Forty are plenty.",
            partial(lists.paste, _mixing_in_the_chosen),
        )
        add = partial(lists.add_built_in, also=_mixing_in_the_chosen)
        self.styles = button(
            "Styles…",
            "Choose among the built-in lists and styles.",
            partial(pick_built_in, self, add),
        )
        self.mixing = switch("Mix several lists", "Make names from several lists.", self._toggle)
        self.way = Choice("How to mix", _ABOUT_WAYS, _WAYS, letters=10)
        self.way.currentIndexChanged.connect(self._choose_way)
        self.reverse = small_button("⇄", "Swap", "Put the parts in the other order.", self._reverse)
        self._rows = column(gap=3)
        self._mixer = holding(column(self._rows, row((self.way, 1), self.reverse, gap=3), gap=5))
        buttons = row((self.paste, 1), (self.styles, 1), gap=5)
        self.setLayout(column(buttons, self.chosen, self.mixing, self._mixer, gap=6))

    @property
    def _mix(self) -> list[Share]:
        project = self._workspace.project
        return [share for share in project.naming.mix if project.find(share.list_id)]

    def show_project(self, project: Project) -> None:
        lists, join = project.lists, project.naming.join
        weights = {share.list_id: share.weight for share in self._mix}
        self.chosen.offer([each.name for each in lists], lists.index(project.chosen))
        self.chosen.setEnabled(not weights)
        self.mixing.setEnabled(len(lists) > 1 or bool(weights))
        self._mixer.setVisible(bool(weights))
        self.way.setEnabled(len(weights) > 1)
        self.reverse.setEnabled(len(weights) > 1 and join is not None)
        if list(self.rows) != [each.id for each in lists]:
            self._make_rows([each.id for each in lists])
        ways = list(_WAYS.values())
        with silently(self.mixing, self.way):
            self.mixing.setChecked(bool(weights))
            self.way.setCurrentIndex(ways.index(join if join in ways else " "))
        for index, each in enumerate(lists):
            self.chosen.setItemData(index, _first_words(each), Qt.ItemDataRole.ToolTipRole)
            used, weight = self.rows[each.id].used, self.rows[each.id].weight
            used.setText(caption(each.name))
            used.setAccessibleName(each.name)
            used.setToolTip(_first_words(each))
            used.setEnabled(list(weights) != [each.id])  # a mix keeps one list at least
            weight.setEnabled(each.id in weights and len(weights) > 1 and join is None)
            with silently(used, weight):
                used.setChecked(each.id in weights)
                if weight.value() != weights.get(each.id, 1.0):
                    weight.setValue(weights.get(each.id, 1.0))

    def _make_rows(self, list_ids: list[str]) -> None:
        for old in self.rows.values():
            old.widget.hide()
            old.widget.deleteLater()
        self.rows = {}
        for list_id in list_ids:
            edit = partial(self._edit, list_id)
            used = switch("", "Use this list in the mix.", edit)
            used.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            weight = Number("Weight", "How much it counts beside the others.", MAX_WEIGHT, 0.5)
            weight.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            weight.valueChanged.connect(lambda _, edit=edit: edit())
            self.rows[list_id] = _Row(holding(row((used, 3), (weight, 1), gap=3)), used, weight)
            self._rows.addWidget(self.rows[list_id].widget)
        order_tabs(self)

    def _set(self, mix: list[Share]) -> None:
        naming = replace(self._workspace.project.naming, mix=tuple(mix))
        self._workspace.update("Change the mix of lists", naming=naming)

    def _choose(self, index: int) -> None:
        self._workspace.switch_list(self._workspace.project.lists[index].id)

    def _toggle(self) -> None:
        """A mix starts with the current list and the newest other."""
        project = self._workspace.project
        others = [each.id for each in project.lists if each.id != project.chosen_id]
        used = {project.chosen_id, *others[-1:]} if self.mixing.isChecked() else set()
        self._set([Share(each.id) for each in project.lists if each.id in used])

    def _edit(self, list_id: str) -> None:
        """Parts are joined in the order in which their lists were ticked."""
        shares = {share.list_id: share for share in self._mix}
        shares[list_id] = Share(list_id, self.rows[list_id].weight.value())
        if not self.rows[list_id].used.isChecked():
            del shares[list_id]
        self._set(list(shares.values()))

    def _reverse(self) -> None:
        self._set(self._mix[::-1])

    def _choose_way(self) -> None:
        naming = replace(self._workspace.project.naming, join=_WAYS[self.way.currentText()])
        self._workspace.update("Change the mix of lists", naming=naming)
