"""Where the names come from: one list, a blend, a part from each, or a pattern."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from bigram_gui.project.name_settings import MAX_WEIGHT, NameSettings, Share
from bigram_gui.project.project import Edit, Project, ProjectList
from bigram_gui.project.world import SavedPattern
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.names.pattern_dialog import PatternDialog
from bigram_gui.ui.widgets.controls import Choice, button, silently, small_button, switch
from bigram_gui.ui.widgets.dialogs import present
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


def _mixing_in_the_chosen(before: NameSettings, project: Project) -> Project:
    """Or a list that is added while mixing would seem to leave the mix."""
    mix = [share for share in before.mix if project.find(share.list_id)]
    if not mix:
        return project
    if project.chosen_id not in [share.list_id for share in mix]:
        mix.append(Share(project.chosen_id))
    return replace(project, naming=replace(project.naming, mix=tuple(mix), join=before.join))


class NameLists(QWidget):
    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__()
        self._workspace = workspace
        self.rows: dict[str, _Row] = {}
        self.chosen = Choice("List", "The list or the pattern that names come from.", letters=10)
        self.chosen.currentIndexChanged.connect(self._choose)
        self.paste = button(
            "Paste a list…",
            "Type or paste your own examples. Forty are plenty.",
            lambda: lists.paste(self._staying_in_the_mix()),
        )
        self.styles = button(
            "Styles…",
            "Choose among the built-in lists and styles.",
            lambda: pick_built_in(
                self, partial(lists.add_built_in, also=self._staying_in_the_mix())
            ),
        )
        self.mixing = switch("Mix lists", "Make names from several lists.", self._toggle)
        self.way = Choice("How to mix", _ABOUT_WAYS, _WAYS, letters=10)
        self.way.currentIndexChanged.connect(self._choose_way)
        self.reverse = small_button("⇄", "Swap", "Put the parts in the other order.", self._reverse)
        self._rows = column(gap=3)
        self._mixer = holding(column(self._rows, row((self.way, 1), self.reverse, gap=3), gap=5))
        about = "Put names and words together, as in “{elves} the {=epithets}”."
        self.new_pattern = button("Pattern…", about, self._ask_for_pattern)
        self.edit_pattern = button("Edit…", "Change this pattern.", self._edit_pattern)
        self.remove_pattern = button("Remove", "Remove this pattern.", self._remove_pattern)
        self._for_a_pattern = holding(row(self.edit_pattern, self.remove_pattern, gap=5))
        buttons = row((self.paste, 1), (self.styles, 1), gap=5)
        ways = row((self.mixing, 1), (self._for_a_pattern, 1), self.new_pattern, gap=5)
        self.setLayout(column(buttons, self.chosen, ways, self._mixer, gap=6))

    def _staying_in_the_mix(self) -> Edit:
        return partial(_mixing_in_the_chosen, self._workspace.project.naming)

    @property
    def _mix(self) -> list[Share]:
        project = self._workspace.project
        return [share for share in project.naming.mix if project.find(share.list_id)]

    def show_project(self, project: Project) -> None:
        lists, join = project.lists, project.naming.join
        weights = {share.list_id: share.weight for share in self._mix}
        sources = {each.id: each.name for each in lists}
        sources |= {each.id: each.text for each in project.world.patterns}
        self.chosen.offer(list(sources.values()), list(sources).index(project.naming_id))
        self.mixing.setVisible(not project.world.pattern)
        self._for_a_pattern.setVisible(bool(project.world.pattern))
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
        project = self._workspace.project
        if index < len(project.lists):
            self._workspace.switch_list(project.lists[index].id)
        else:
            pattern_id = project.world.patterns[index - len(project.lists)].id
            choose = partial(Project.choosing_pattern, pattern_id=pattern_id)
            self._workspace.apply("Switch to a pattern", choose, costly=False)

    def _ask_for_pattern(self, old: SavedPattern | None = None) -> None:
        def save(text: str) -> None:
            new = replace(old, text=text) if old else SavedPattern(text)
            label = "Change the pattern" if old else "Add a pattern"
            self._workspace.apply(label, lambda project: project.with_pattern(new))

        present(PatternDialog(self, self._workspace, old.text if old else "", save))

    def _edit_pattern(self) -> None:
        self._ask_for_pattern(self._workspace.project.world.pattern)

    def _remove_pattern(self) -> None:
        self._workspace.apply("Remove the pattern", Project.without_pattern)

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
