"""Where the names come from: one list, a blend, a part from each, or a pattern."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from bigram_gui.names.cast import source_titles
from bigram_gui.names.request import is_as_it_started
from bigram_gui.project.name_settings import MAX_WEIGHT, NameSettings, Share
from bigram_gui.project.project import Edit, Project, ProjectList
from bigram_gui.project.world import SavedPattern
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.names.pattern_dialog import PatternDialog
from bigram_gui.ui.widgets.controls import (
    Choice,
    button,
    menu_button,
    silently,
    small_button,
    switch,
)
from bigram_gui.ui.widgets.dialogs import WORD_FILES, ask_for_text, pick_file, present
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
    "list, such as a first name and a surname."
)


@dataclass(frozen=True)
class _Row:
    widget: QWidget
    used: QCheckBox
    weight: Number


def _first_words(words: ProjectList) -> str:
    """A tooltip that tells “Typed list” from “Typed list (2)”."""
    return tooltip(", ".join(words.dataset.listed.as_spelt[:4]) + "…")


def _with_the_new_list(before: NameSettings, project: Project) -> Project:
    """It takes the place of an unused start-up list, and joins a mix that is in view."""
    first, *others = project.lists
    if others == [project.chosen] and is_as_it_started(project.removing(project.chosen_id)):
        return project.removing(first.id)
    mix = [share for share in before.mix if project.find(share.list_id)]
    if not mix:
        return project
    if project.chosen_id not in [share.list_id for share in mix]:
        mix.append(Share(project.chosen_id))
    return replace(project, naming=replace(project.naming, mix=tuple(mix), join=before.join))


def _naming_the_pattern(name: str, project: Project) -> Project:
    """A name that is taken is refused."""
    lists = [each.name for each in project.lists]
    return replace(project, world=project.world.naming_pattern(project.naming_id, name, lists))


class NameLists(QWidget):
    """Adds, chooses, mixes, renames and removes the lists and patterns that names come from."""

    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__()
        self._workspace, self._lists = workspace, lists
        self.rows: dict[str, _Row] = {}
        self.chosen = Choice("List", "Choose the list or pattern that names come from.", letters=10)
        self.chosen.currentIndexChanged.connect(self._choose)
        about = "Type or paste examples of the names that you want. About forty are enough."
        self.paste = button("Paste a list…", about, lambda: lists.paste(self._after_adding()))
        self.styles = button(
            "Styles…",
            "Choose among the built-in lists and styles.",
            lambda: pick_built_in(self, partial(lists.add_built_in, also=self._after_adding())),
        )
        changes = {
            "Edit…": self._edit_chosen,
            "Rename…": self._rename_chosen,
            "Remove": self._remove_chosen,
            "Add a list from a file…": self._add_file,
        }
        self.change = menu_button("Change", "Edit, rename or remove this list or pattern.", changes)
        self.mixing = switch("Mix lists", "Make names from several lists.", self._toggle)
        self.way = Choice("How to mix", _ABOUT_WAYS, _WAYS, letters=10)
        self.way.currentIndexChanged.connect(self._choose_way)
        self.reverse = small_button(
            "⇄", "Swap", "Join the parts in the reverse order.", self._reverse
        )
        self._rows = column(gap=3)
        self._mixer = holding(column(self._rows, row((self.way, 1), self.reverse, gap=3), gap=5))
        about = (
            "Write a pattern that puts names and words together, as in “{elves} the {=epithets}”."
        )
        self.new_pattern = button("Pattern…", about, lambda: self._edit_pattern(SavedPattern("")))
        buttons = row((self.paste, 1), (self.styles, 1), gap=5)
        choice = row((self.chosen, 1), self.change, gap=5)
        ways = row(self.mixing, None, self.new_pattern, gap=5)
        self.setLayout(column(buttons, choice, ways, self._mixer, gap=6))

    def _add_file(self) -> None:
        add = partial(self._lists.add_file, also=self._after_adding())
        pick_file(self, "Add a list", [WORD_FILES], add)

    def _after_adding(self) -> Edit:
        return partial(_with_the_new_list, self._workspace.project.naming)

    @property
    def _mix(self) -> tuple[Share, ...]:
        project = self._workspace.project
        return tuple(share for share in project.naming.mix if project.find(share.list_id))

    def show_project(self, project: Project) -> None:
        lists, join = project.lists, project.naming.join
        weights = {share.list_id: share.weight for share in self._mix}
        sources = source_titles(project)
        self.chosen.offer(list(sources.values()), list(sources).index(project.naming_id))
        self.mixing.setVisible(not project.world.pattern)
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
            weight = Number(
                "Weight", "A higher weight makes names more like this list.", MAX_WEIGHT, 0.5
            )
            weight.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            weight.valueChanged.connect(lambda _, edit=edit: edit())
            self.rows[list_id] = _Row(holding(row((used, 3), (weight, 1), gap=3)), used, weight)
            self._rows.addWidget(self.rows[list_id].widget)
        order_tabs(self)

    def _change_mix(self, **changes: Any) -> None:
        naming = replace(self._workspace.project.naming, **changes, hold=())
        self._workspace.update("Change the mix of lists", naming=naming)

    def _choose(self, index: int) -> None:
        project = self._workspace.project
        if index < len(project.lists):
            self._workspace.switch_list(project.lists[index].id)
        else:
            pattern_id = project.world.patterns[index - len(project.lists)].id
            choose = partial(Project.choosing_pattern, pattern_id=pattern_id)
            self._workspace.apply("Switch to a pattern", choose, costly=False)

    def _edit_pattern(self, old: SavedPattern) -> None:
        def save(text: str, name: str) -> None:
            new = old if text == old.text else replace(old, text=text, before_renaming="")
            label = "Change the pattern" if old.text else "Add a pattern"

            def change(project: Project) -> Project:
                project = _naming_the_pattern(name, project.with_pattern(new))
                return replace(project, naming=replace(project.naming, hold=()))

            self._workspace.apply(label, change)

        present(PatternDialog(self, self._workspace, old, save))

    def _edit_chosen(self) -> None:
        if pattern := self._workspace.project.world.pattern:
            self._edit_pattern(pattern)
        else:
            self._lists.edit()

    def _rename_chosen(self) -> None:
        def rename_pattern(name: str) -> None:
            self._workspace.apply("Rename the pattern", partial(_naming_the_pattern, name))

        words = self._workspace.chosen
        if pattern := self._workspace.project.world.pattern:
            ask_for_text(self, "Rename the pattern", "Name", pattern.name, rename_pattern)
        else:
            rename = partial(self._workspace.rename_list, words.id)
            ask_for_text(self, "Rename the list", "Name", words.name, rename)

    def _remove_chosen(self) -> None:
        if self._workspace.project.world.pattern:
            self._workspace.apply("Remove the pattern", Project.without_pattern)
        else:
            self._workspace.remove_list(self._workspace.chosen.id)

    def _toggle(self) -> None:
        """A mix starts with the current list and the newest other."""
        project = self._workspace.project
        others = [each.id for each in project.lists if each.id != project.chosen_id]
        used = {project.chosen_id, *others[-1:]} if self.mixing.isChecked() else set()
        self._change_mix(mix=tuple(Share(each.id) for each in project.lists if each.id in used))

    def _edit(self, list_id: str) -> None:
        """Parts are joined in the order in which their lists were ticked."""
        shares = {share.list_id: share for share in self._mix}
        shares[list_id] = Share(list_id, self.rows[list_id].weight.value())
        if not self.rows[list_id].used.isChecked():
            del shares[list_id]
        self._change_mix(mix=tuple(shares.values()))

    def _reverse(self) -> None:
        self._change_mix(mix=self._mix[::-1])

    def _choose_way(self) -> None:
        self._change_mix(join=_WAYS[self.way.currentText()])
