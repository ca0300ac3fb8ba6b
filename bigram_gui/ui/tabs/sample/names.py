"""The page Make names: good new names from the project's lists, with no setting touched."""

from dataclasses import dataclass, replace
from functools import partial

from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.names.making import Names
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.files.exports.table_files import list_table
from bigram_gui.project.naming import mixed_lists, names_from, styles_of
from bigram_gui.project.picks import Pick, digest
from bigram_gui.project.project import Project
from bigram_gui.ui.shell.inputs import Access
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.tabs.sample.names_form import NameForm
from bigram_gui.ui.tabs.sample.names_grid import NameGrid
from bigram_gui.ui.tabs.sample.names_lists import NameLists
from bigram_gui.ui.tabs.sample.shortlist import Shortlist
from bigram_gui.ui.widgets.controls import Action, Notice, Text, button, heading
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split
from bigram_gui.ui.widgets.picks import PickActions


@dataclass(frozen=True)
class _Made:
    names: Names
    about: str
    vowels: str


def _wanted(project: Project) -> tuple[object, ...]:
    """What the names in view depend on."""
    words = [(each.dataset, each.name, weight) for each, weight in mixed_lists(project)]
    return words, project.naming, project.names.offer


def _source(project: Project) -> str:
    return " ".join(words.id for words, _ in mixed_lists(project))


def _make(project: Project, had: list[str], more: bool) -> Task[_Made]:
    """Names that the project has already are not made again."""
    lists, settings = mixed_lists(project), project.naming
    names = Names([], project.names.shortfall)
    if more or not had:
        batch = replace(settings, seed=(settings.seed + len(had) // settings.count) % 2**64)
        unwanted = [*had, *(pick.text for pick in project.names.having("rejected"))]
        names = yield from names_from([(words.dataset, w) for words, w in lists], batch, unwanted)
    styles = yield from styles_of([words.dataset for words, _ in lists])
    pairs = list(zip(lists, styles, strict=True))
    about = " ".join(f"{words.name}: {style.source}." for (words, _), style in pairs)
    if len({style.source for style in styles}) == 1:
        about = f"From {styles[0].source}."
    return _Made(names, about, vowel_text(styles[0].dataset))


class NamesPage(Page):
    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__(workspace)
        self._making = self.lane()
        self._making.abandoned.connect(self._stopped)
        self._if_stopped: Action | None = None
        self.lists, self.form = NameLists(workspace, lists), NameForm()
        self.form.changed.connect(self._settings_changed)
        self.grid, self.shortlist = NameGrid(), Shortlist(workspace)
        marking = PickActions(self.grid, workspace, "names", self._selected_in_grid)
        marking.others = {"More like this": self._make_like_picked, "Copy": self.grid.copy}
        self.grid.star_clicked.connect(lambda name: marking.toggle("kept", [self._pick(name)]))
        self.grid.opened.connect(workspace.show_score)
        self.grid.selectionModel().selectionChanged.connect(self._pick_in_grid)
        self.shortlist.table.selectionModel().selectionChanged.connect(self._pick_in_shortlist)
        self.shortlist.table.model().modelReset.connect(self._enable_like)
        self.notice, self.summary = Notice(), Text(muted=True)
        self.more = button(
            "More names", "Add more names to these.", partial(self._start, more=True), primary=True
        )
        self.like = button(
            "More like this", "Make names that resemble the selected one.", self._make_like_picked
        )
        self.export = button("Export…", "Save the names to a file.", self._offer_export)
        self._lay_out()
        self._enable_like()
        self.first_stop = self.grid
        workspace.remember(
            {
                "names.more": Access(self.form.more.toggle.isChecked, self._restore_more),
                "names.shortlist_order": self.shortlist.table,
            }
        )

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
        self.grid.show_marks(project.names)
        self._show_form()
        try:
            self.form.seed.value()
        except BigramError as error:
            self._making.cancel()
            self._refuse(error)
            self.note_shown("names")
            return
        if self.differs("names", *_wanted(project)):
            self._start(more=False)

    def exports(self) -> list[Export]:
        wanted = [name for name in self.grid.names if self._pick(name).state != "rejected"]
        names = rows_export("Names", list_table("Names", "Name", wanted))
        return [names, self.shortlist.export()]

    def _offer_export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _show_form(self) -> None:
        if self.differs("form", settings := self.workspace.project.naming):
            self.form.show_settings(settings)

    def _restore_more(self, is_open: bool) -> None:
        self._show_form()  # first, since it may open More
        self.form.more.toggle.setChecked(is_open)

    def _settings_changed(self) -> None:
        settings = self.form.applied_to(self.workspace.project.naming)
        self.note_shown("form", settings)  # the form already shows them
        self.workspace.update("Change the name settings", naming=settings)

    def _start(self, *, more: bool) -> None:
        """The old names stay until new ones come, so that dragging the slider does not flicker."""
        project = self.workspace.project
        self.summary.setText("Making names…")
        self.grid.say_while_empty("Making names…")
        self.more.setEnabled(False)
        self._if_stopped = None if more else partial(self._show, [])

        def make(request: str) -> None:
            if had := [pick.text for pick in project.names.offer_for(request)]:
                self._show(had)
                self._if_stopped = None
            self._making.start(
                _make(project, had, more),
                partial(self._done, project, request),
                self._refuse,
                partial(self._arriving, project, request, had),
            )

        lists = [(words.dataset, weight) for words, weight in mixed_lists(project)]
        self._making.start(digest(lists, project.naming), make)

    def _arriving(self, asked: Project, request: str, had: list[str], progress: Progress) -> None:
        self.summary.setText(f"{progress.label}…")
        if isinstance(progress.partial, Names) and progress.partial.names:
            self._show(had + progress.partial.names)
            self._if_stopped = partial(self._keep, asked, request, progress.partial)

    def _keep(self, asked: Project, request: str, names: Names) -> None:
        """Put them into the project, unless that has changed while the page was out of view."""
        project = self.workspace.project
        if _wanted(project) != _wanted(asked):
            self.note_shown("names")
            return
        new = [Pick(name, _source(project)) for name in names.names]
        picks = project.names.offering(new, request, names.shortfall)
        self.note_shown("names", *_wanted(replace(project, names=picks)))
        self.workspace.set_picks("names", picks, "More names")
        self._show([pick.text for pick in picks.offer])

    def _done(self, asked: Project, request: str, made: _Made) -> None:
        self._keep(asked, request, made.names)
        self.notice.warn(made.names.shortfall)
        found = counted(len(self.grid.names), "name")
        if like := self.workspace.project.naming.like.strip():
            found += f" like {quoted(like)}"
        self.summary.setText(f"{found}. {made.about}")
        self.grid.say_while_empty("No names")
        self.form.filters.texts["vowels"].setPlaceholderText(made.vowels)
        self.more.setEnabled(not made.names.shortfall)
        if made.names.names and asked.names.offer_for(request):
            self.grid.scrollToBottom()

    def _stopped(self) -> None:
        if self._if_stopped:
            self._if_stopped()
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

    def _pick(self, name: str) -> Pick:
        project = self.workspace.project
        return project.names.find(name, _source(project))

    def _selected_in_grid(self) -> list[Pick]:
        return [self._pick(name) for name in self.grid.selected()]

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
        if picked := self._selected_in_grid() or self.shortlist.table.selected_picks():
            naming = replace(self.workspace.project.naming, like=picked[0].text)
            self.workspace.apply("Make names like one", partial(replace, naming=naming))
