"""The Names tab: good new names from the project's lists, with no setting touched."""

from dataclasses import dataclass, replace
from functools import partial

from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.files.exports.table_files import list_table
from bigram_gui.names.built_in_lists import lists_of, maker_for_request, own_lists
from bigram_gui.names.making import Names, gather
from bigram_gui.names.request import examples_for, request_of, source_of
from bigram_gui.project.picks import Pick, digest
from bigram_gui.project.project import Project
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.tabs.names.avoid_dialog import ABOUT_AVOIDING, AvoidDialog
from bigram_gui.ui.tabs.names.cast import Cast
from bigram_gui.ui.tabs.names.grid import NameGrid
from bigram_gui.ui.tabs.names.lists import NameLists
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.widgets.controls import Action, Notice, Text, button, heading
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split
from bigram_gui.ui.widgets.picks import PickActions


@dataclass(frozen=True)
class _Made:
    names: Names
    about: str
    vowels: str


def _asked(project: Project) -> tuple[object, ...]:
    """What an offer answers. Marks are no part of it: they steer the next names, not these."""
    request = request_of(project)
    lists = [(each.dataset, each.weight, each.settings) for each in own_lists(request)]
    return source_of(project), lists, request.pattern, request.settings, project.world.avoided


def _wanted(project: Project) -> tuple[object, ...]:
    """What the names in view depend on."""
    return _asked(project), [each.name for each in project.lists], project.names.offer


def _make(project: Project, had: list[str], more: bool) -> Task[_Made]:
    """Names that the project has already are not made again."""
    request = request_of(project)
    settings, past = request.settings, request.past
    batch = replace(settings, seed=(settings.seed + len(had) // settings.count) % 2**64)
    # The first names for some settings are their best, whatever other settings gave on the way.
    past = replace(past, shown=[*past.shown, *had] if more else [])
    maker = yield from maker_for_request(replace(request, settings=batch, past=past))
    names = Names([], project.names.shortfall)
    if more or not had:
        names = yield from gather(maker, batch)
    lists = [each for each in (yield from lists_of(request)) if each.weight > 0]
    about = " ".join(f"{n.name}: {s}." for n, s in zip(lists, maker.sources, strict=True))
    if len(set(maker.sources)) == 1:
        about = f"From {maker.sources[0]}."
    return _Made(names, about, vowel_text((yield from examples_for(lists[0].dataset)).dataset))


class NamesTab(Page):
    """Offers names from the project's lists, beside the cast of those that were kept."""

    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__(workspace)
        self._making = self.lane()
        self._making.abandoned.connect(self._stopped)
        self._if_stopped: Action | None = None
        self.lists = NameLists(workspace, lists)
        self.form = RequestForm(
            workspace,
            "Change the name settings",
            lambda p: p.naming,
            lambda p, s: replace(p, naming=s),
        )
        self.form.problem_changed.connect(self.refresh_if_shown)
        self.avoid = button("Names to avoid…", ABOUT_AVOIDING, self._ask_what_to_avoid)
        self.form.further.addWidget(self.avoid)
        self.grid, self.cast = NameGrid(), Cast(workspace)
        marking = PickActions(self.grid, workspace, "names", self._selected_in_grid)
        marking.others = {"More like this": self._make_like_picked, "Copy": self.grid.copy}
        self.cast.marking.others["More like this"] = self._make_like_picked
        self.grid.mark_clicked.connect(
            lambda state, name: marking.toggle(state, [self._pick(name)])
        )
        self.grid.opened.connect(workspace.show_score)
        self.grid.selectionModel().selectionChanged.connect(self._pick_in_grid)
        self.cast.tree.itemSelectionChanged.connect(self._pick_in_cast)
        self.notice, self.summary = Notice(), Text(muted=True)
        about = "Add fresh names. They lean towards your stars, and away from what you rejected."
        self.more = button("More names", about, partial(self._start, more=True), primary=True)
        self.like = button(
            "More like this", "Make names that resemble the selected ones.", self._make_like_picked
        )
        self.export = button("Export…", "Save the names to a file.", self._offer_export)
        self._lay_out()
        self._enable_like()
        self.first_stop = self.grid
        workspace.remember({"names.more": self.form.more_is_open})

    def _lay_out(self) -> None:
        settings = scrolling(Card(self.lists, self.form, None, gap=14), sideways=False)
        buttons = row(self.more, self.like, None, self.export)
        middle = holding(column(buttons, (self.grid, 1), self.notice, self.summary))
        side = holding(column(heading("Cast"), (self.cast, 1)))
        self.setLayout(row(split((settings, 24), (middle, 52), (side, 24)), margin=10))

    def forget(self) -> None:
        self._show([])

    def refresh(self) -> None:
        project = self.workspace.project
        self.lists.show_project(project)
        self.grid.show_marks(project.names)
        avoided = len(project.world.avoided)
        self.avoid.setText(f"Names to avoid ({avoided:,})…" if avoided else "Names to avoid…")
        if self.form.problem:
            self._making.cancel()
            self._refuse(self.form.problem)
            self.note_shown("names")
            return
        if self.differs("names", *_wanted(project)):
            self._start(more=False)

    def exports(self) -> list[Export]:
        wanted = [name for name in self.grid.names if self._pick(name).state != "rejected"]
        names = rows_export("Names", list_table("Names", "Name", wanted))
        return [names, *self.cast.exports()]

    def _offer_export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _ask_what_to_avoid(self) -> None:
        def avoid(names: tuple[str, ...]) -> None:
            self.workspace.apply(
                "Change the names to avoid",
                lambda p: replace(p, world=replace(p.world, avoided=names)),
            )

        workspace = self.workspace
        present(AvoidDialog(self, workspace.jobs, workspace.project.world.avoided, avoid))

    def _start(self, *, more: bool) -> None:
        """The old names stay until new ones come, so that dragging the slider does not flicker."""
        project = self.workspace.project
        self.summary.setText("Making names…")
        self.grid.say_while_empty("Making names…")
        self.more.setEnabled(False)
        self._if_stopped = None if more else partial(self._show, [])

        def make(request: str) -> None:
            turned = replace(project, names=project.names.turning_to(request))
            if had := [pick.text for pick in turned.names.offer]:
                self._show(had)
                self._if_stopped = None
            self._making.start(
                _make(turned, had, more),
                partial(self._done, project, request),
                self._refuse,
                partial(self._arriving, project, request, had),
            )

        self._making.start(digest(*_asked(project)), make)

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
        new = [Pick(name, source_of(project)) for name in names.names]
        picks = project.names.turning_to(request).offering(new, request, names.shortfall)
        self.note_shown("names", *_wanted(replace(project, names=picks)))
        self.workspace.set_picks("names", picks, "More names")
        self._show([pick.text for pick in picks.offer])

    def _done(self, asked: Project, request: str, made: _Made) -> None:
        self._keep(asked, request, made.names)
        self.notice.warn(made.names.shortfall)
        found = counted(len(self.grid.names), "name")
        if like := self.workspace.project.naming.like:
            found += f" like {listed([quoted(name) for name in like], most=3)}"
        self.summary.setText(f"{found}. {made.about}")
        self.grid.say_while_empty("No names")
        self.form.field("vowels").setPlaceholderText(made.vowels)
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
        return project.names.find(name, source_of(project))

    def _selected_in_grid(self) -> list[Pick]:
        return [self._pick(name) for name in self.grid.selected()]

    def _pick_in_grid(self) -> None:
        if self.grid.selected():
            self.cast.tree.clearSelection()
        self._enable_like()

    def _pick_in_cast(self) -> None:
        if self.cast.selected():
            self.grid.clearSelection()
        self._enable_like()

    def _enable_like(self) -> None:
        self.like.setEnabled(bool(self.grid.selected() or self.cast.selected()))

    def _make_like_picked(self) -> None:
        if picked := self._selected_in_grid() or self.cast.selected():
            naming = replace(self.workspace.project.naming, like=tuple(p.text for p in picked))
            self.workspace.apply("Make names like these", partial(replace, naming=naming))
