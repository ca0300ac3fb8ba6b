"""The page Make names: good new names from the project's lists, with no setting touched."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.names.making import Names
from bigram_gui.core.sampling.names.settings import NameSettings
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.files.exports.tables import write_words
from bigram_gui.project.naming import mixed_lists, names_from, styles_of
from bigram_gui.project.project import ProjectList
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import TEXT_OR_CSV, Export, Page
from bigram_gui.ui.tabs.sample.names_form import NameForm
from bigram_gui.ui.tabs.sample.names_grid import NameGrid
from bigram_gui.ui.tabs.sample.names_lists import NameLists
from bigram_gui.ui.tabs.sample.shortlist import Shortlist
from bigram_gui.ui.widgets.controls import Notice, Text, button, heading
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split


@dataclass(frozen=True)
class _Made:
    names: Names
    source: str
    vowels: str


def _make(
    lists: list[tuple[ProjectList, float]], settings: NameSettings, shown: list[str]
) -> Task[_Made]:
    names = yield from names_from([(words.dataset, w) for words, w in lists], settings, shown)
    styles = yield from styles_of([words.dataset for words, _ in lists])
    pairs = list(zip(lists, styles, strict=True))
    source = " ".join(f"{words.name}: {style.source}." for (words, _), style in pairs)
    if len({style.source for style in styles}) == 1:
        source = f"From {styles[0].source}."
    return _Made(names, source, vowel_text(styles[0].dataset))


class NamesPage(Page):
    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__(workspace)
        self._making = self.lane()
        self._making.abandoned.connect(self._stopped)
        self._batches = 0  # that "More names" has added
        self.lists, self.form = NameLists(workspace, lists), NameForm()
        self.form.changed.connect(self._settings_changed)
        self.grid, self.shortlist = NameGrid(), Shortlist(workspace)
        self.grid.star_wanted.connect(self._toggle_stars)
        self.grid.opened.connect(workspace.show_score)
        self.grid.selectionModel().selectionChanged.connect(self._pick_in_grid)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._offer_menu)
        self.shortlist.table.selectionModel().selectionChanged.connect(self._pick_in_shortlist)
        self.shortlist.table.model().modelReset.connect(self._enable_like)
        self.shortlist.opened.connect(workspace.show_score)
        self.notice, self.summary = Notice(), Text(muted=True)
        self.more = button("More names", "Add more names to these.", self._add_more, primary=True)
        self.like = button(
            "More like this", "Make names that resemble the selected one.", self._make_like_picked
        )
        self.export = button("Export…", "Save the names as text or CSV.", self._offer_export)
        self._lay_out()
        self._enable_like()
        self.first_stop = self.grid

    def _lay_out(self) -> None:
        settings = scrolling(Card(self.lists, self.form, None, gap=14), sideways=False)
        buttons = row(self.more, self.like, None, self.export)
        middle = holding(column(buttons, (self.grid, 1), self.notice, self.summary))
        side = holding(column(heading("Shortlist"), (self.shortlist, 1)))
        self.setLayout(row(split((settings, 24), (middle, 56), (side, 20))))

    def forget(self) -> None:
        self._show([])

    def refresh(self) -> None:
        project = self.workspace.project
        self.lists.show_project(project)
        self.grid.show_stars(project.shortlist)
        if self.differs("form", project.naming):
            self.form.show_settings(project.naming)
        words = [(each.dataset, weight) for each, weight in mixed_lists(project)]
        if self.differs("names", words, project.naming):
            self._batches = 0
            self._start([])

    def exports(self) -> list[Export]:
        rows = [["Name"], *([name] for name in self.grid.names)]
        names = Export("Names", TEXT_OR_CSV, lambda path: write_words(path, rows))
        return [names, self.shortlist.export()]

    def _offer_export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _settings_changed(self) -> None:
        try:
            settings = self.form.applied_to(self.workspace.project.naming)
        except BigramError as error:
            self._making.cancel()
            self._refuse(error)
            self.note_shown("names")
            return
        self.note_shown("form", settings)  # the form already shows them
        self.workspace.update("Change the name settings", naming=settings)

    def _add_more(self) -> None:
        self._batches += 1
        self._start(self.grid.names)

    def _start(self, shown: list[str]) -> None:
        """The old names stay until new ones come, so that dragging the slider does not flicker."""
        project = self.workspace.project
        settings = replace(project.naming, seed=(project.naming.seed + self._batches) % 2**64)
        self.summary.setText("Making names…")
        self.grid.say_while_empty("Making names…")
        self.more.setEnabled(False)
        self._making.start(
            _make(mixed_lists(project), settings, shown),
            partial(self._done, shown),
            self._refuse,
            partial(self._arriving, shown),
        )

    def _arriving(self, shown: list[str], progress: Progress) -> None:
        self.summary.setText(f"{progress.label}…")
        if isinstance(progress.partial, Names) and progress.partial.names:
            self._show(shown + progress.partial.names)

    def _done(self, shown: list[str], made: _Made) -> None:
        self._show(shown + made.names.names)
        self.notice.warn(made.names.shortfall)
        found = counted(len(self.grid.names), "name")
        if like := self.workspace.project.naming.like.strip():
            found += f" like {quoted(like)}"
        self.summary.setText(f"{found}. {made.source}")
        self.grid.say_while_empty("No names")
        self.form.filters.texts["vowels"].setPlaceholderText(made.vowels)
        self.more.setEnabled(not made.names.shortfall)
        if shown:
            self.grid.scrollToBottom()

    def _stopped(self) -> None:
        self.summary.setText("Stopped. “More names” goes on.")
        self.grid.say_while_empty("Stopped")
        self.more.setEnabled(True)

    def _refuse(self, error: BigramError) -> None:
        self._show([])
        self.more.setEnabled(False)
        self.summary.setText("No names.")
        self.grid.say_while_empty("No names")
        self.notice.warn(error)

    def _show(self, names: list[str]) -> None:
        self.notice.clear()
        self.grid.show_names(names)
        self.export.setEnabled(bool(names))
        self._enable_like()

    def _toggle_stars(self, names: list[str]) -> None:
        self.workspace.star(names, not set(names) <= set(self.workspace.project.shortlist))

    def _pick_in_grid(self) -> None:
        if self.grid.selected():
            self.shortlist.table.clearSelection()
        self._enable_like()

    def _pick_in_shortlist(self) -> None:
        if self.shortlist.table.selected_rows():
            self.grid.clearSelection()
        self._enable_like()

    def _enable_like(self) -> None:
        self.like.setEnabled(bool(self.grid.selected() or self.shortlist.table.selected_rows()))

    def _make_like_picked(self) -> None:
        if picked := self.grid.selected() or self.shortlist.selected_words():
            naming = replace(self.workspace.project.naming, like=picked[0])
            self.workspace.update("Make names like one", naming=naming)

    def _offer_menu(self, point: QPoint) -> None:
        if not (names := self.grid.selected()):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        starred = set(names) <= set(self.workspace.project.shortlist)
        menu.addAction("Remove the star" if starred else "Star", partial(self._toggle_stars, names))
        menu.addAction("More like this", self._make_like_picked)
        menu.addAction("Copy", self.grid.copy)
        menu.addAction("Score", partial(self.workspace.show_score, names[0]))
        menu.popup(self.grid.viewport().mapToGlobal(point))
