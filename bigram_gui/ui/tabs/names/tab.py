"""The Names tab: good new names from the project's lists, with no setting touched."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt

from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.progress import Progress
from bigram_gui.core.sampling.vowels import vowel_text
from bigram_gui.names.cast import parts_of, respelling, table_of, title_of
from bigram_gui.names.making import NameBatch, make_names
from bigram_gui.names.request import inherited_settings, question_of, request_of, source_of
from bigram_gui.project.picks import Pick, digest
from bigram_gui.project.project import Project
from bigram_gui.ui.jobs import task_of
from bigram_gui.ui.shell.lists import Lists
from bigram_gui.ui.shell.workspace import Workspace
from bigram_gui.ui.tabs.base import Export, Page, rows_export
from bigram_gui.ui.tabs.names.cast import Cast
from bigram_gui.ui.tabs.names.grid import NameGrid
from bigram_gui.ui.tabs.names.lists import NameLists
from bigram_gui.ui.tabs.names.typing_dialog import TypedNamesDialog
from bigram_gui.ui.tabs.picks import PickActions
from bigram_gui.ui.tabs.request_form import RequestForm
from bigram_gui.ui.widgets.controls import Action, Notice, Text, button, heading
from bigram_gui.ui.widgets.dialogs import present
from bigram_gui.ui.widgets.formats import caption
from bigram_gui.ui.widgets.layout import Card, column, holding, row, scrolling, split

_ABOUT_AVOIDING = "Type names that are taken. New names will differ clearly from all of them."


def _wanted(project: Project) -> tuple[object, ...]:
    """What the names in view depend on."""
    return question_of(project), project.names.offer


def _respelt_and_kept(old: Pick, text: str, project: Project) -> Project:
    """Nobody respells a name that they do not want."""
    return respelling(project.marking("names", [replace(old, state="kept")]), old.text, text)


class NamesTab(Page):
    """Offers names from the project's lists, beside the cast of those that were kept."""

    def __init__(self, workspace: Workspace, lists: Lists) -> None:
        super().__init__(workspace)
        self._making, self._vowels = self.lane(), self.lane(quiet=True)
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
        self.avoid = button("Names to avoid…", _ABOUT_AVOIDING, self._ask_what_to_avoid)
        self.form.further.addWidget(self.avoid)
        self.grid, self.cast = NameGrid(), Cast(workspace)
        self.marking = marking = PickActions(self.grid, workspace, "names", self._selected_in_grid)
        self._menus: dict[PickActions, dict[str, Action]] = {
            marking: {"Respell": self.grid.respell, "Copy": self.grid.copy},
            self.cast.marking: self.cast.marking.others,
        }
        self.grid.mark_clicked.connect(
            lambda state, name: marking.toggle(state, [self._pick(name)])
        )
        self.grid.respelt.connect(self._respell, Qt.ConnectionType.QueuedConnection)
        self.grid.selectionModel().selectionChanged.connect(self._pick_in_grid)
        self.cast.tree.itemSelectionChanged.connect(self._pick_in_cast)
        self.let_go = button(
            "Let go",
            "Stop holding parts, and make whole new names.",
            partial(self._change, "Let go", hold=()),
        )
        self.holding = Notice(self.let_go)
        self.notice, self.summary = Notice(), Text(muted=True)
        about = "Add more names. They take after those you kept, and avoid those you rejected."
        self.more = button("More names", about, partial(self._start, more=True), primary=True)
        self.like = button(
            "More like this", "Make names that resemble the selected ones.", self._make_like_picked
        )
        self.export = button("Export…", "Save the names on offer to a file.", self._offer_export)
        self._lay_out()
        self._follow_selection()
        self.first_stop = self.grid
        workspace.remember({"names.more": self.form.more_is_open})

    def _lay_out(self) -> None:
        settings = scrolling(Card(self.lists, self.form, None, gap=14), sideways=False)
        buttons = row(self.more, self.like, None, self.export)
        middle = holding(column(buttons, self.holding, (self.grid, 1), self.notice, self.summary))
        side = holding(column(heading("Cast"), (self.cast, 1)))
        self.setLayout(row(split((settings, 24), (middle, 52), (side, 24)), margin=10))

    def forget(self) -> None:
        self._show([])

    def refresh(self) -> None:
        project = self.workspace.project
        self.lists.show_project(project)
        self.grid.show_marks(project.names)
        self.grid.batch_size = project.naming.count
        for name in ("sex", "popularity"):
            self.form.show_row(name, project.naming.real or bool(getattr(project.naming, name)))
        held = [quoted(part) for part in project.naming.hold if part]
        self.holding.tell(f"Every name keeps {listed(held)}. The rest is new." if held else "")
        if self.differs("vowels", project.chosen.dataset):
            show = self.form.field("vowels").setPlaceholderText
            self._vowels.start(task_of(partial(vowel_text, project.chosen.dataset)), show)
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
        project = self.workspace.project
        picks = [self._pick(name) for name in self.grid.names]
        rows = [{"Name": p.text} | parts_of(project, p) for p in picks if p.state != "rejected"]
        subject = PurePath(title_of(project, source_of(project))).name.removesuffix(".txt")
        if project.world.pattern and not project.world.pattern.name:
            subject = "Pattern"
        names = rows_export("Names", table_of("Names", ["Name"], rows))
        return [replace(names, subject=subject), *self.cast.exports()]

    def _offer_export(self) -> None:
        self.exports()[0].offer(self, self.workspace)

    def _ask_what_to_avoid(self) -> None:
        def avoid(names: tuple[str, ...]) -> None:
            self.workspace.apply(
                "Change the names to avoid",
                lambda p: replace(p, world=replace(p.world, avoided=names)),
            )

        workspace = self.workspace
        texts = "Names to avoid", _ABOUT_AVOIDING, "Avoid these"
        present(
            TypedNamesDialog(self, workspace.jobs, texts, workspace.project.world.avoided, avoid)
        )

    def _start(self, *, more: bool) -> None:
        """The old names stay until new ones come, so that dragging the slider does not flicker."""
        project = self.workspace.project
        self._say("Making names…", "Making names…", can_go_on=False)
        self._if_stopped = None if more else partial(self._show, [])

        def make(key: str) -> None:
            turned = project.names.turning_to(key)
            if had := [pick.text for pick in turned.offer]:
                self._show(had)
                self._if_stopped = None
            done = partial(self._done, project, key, len(had))
            if had and not more:  # names that the project has already are not made again
                done(NameBatch(shortfall=turned.shortfall))
            else:
                arriving = partial(self._arriving, project, key, had)
                making = make_names(request_of(project, more=more))
                self._making.start(making, done, self._refuse, arriving)

        self._making.start(digest(*question_of(project)), make)

    def _arriving(self, asked: Project, key: str, had: list[str], progress: Progress) -> None:
        self.summary.setText(f"{progress.label}…")
        if isinstance(progress.partial, NameBatch) and progress.partial.found:
            self._show(had + progress.partial.names)
            self._if_stopped = partial(self._keep, asked, key, progress.partial)

    def _keep(self, asked: Project, key: str, batch: NameBatch) -> None:
        """Put them into the project, unless that has changed while the page was out of view."""
        project = self.workspace.project
        if _wanted(project) != _wanted(asked):
            self.note_shown("names")
            return
        new = [Pick(name.text, source_of(project), parts=name.parts) for name in batch.found]
        picks = project.names.turning_to(key).offering(new, key, batch.shortfall)
        self.note_shown("names", *_wanted(replace(project, names=picks)))
        self.workspace.set_picks("names", picks, "More names")
        self._show([pick.text for pick in picks.offer])

    def _done(self, asked: Project, key: str, had: int, batch: NameBatch) -> None:
        self._keep(asked, key, batch)
        self.notice.warn(batch.shortfall)
        found = counted(len(self.grid.names), "name")
        if like := self.workspace.project.naming.like:
            found += f" like {listed([quoted(name) for name in like], most=3)}"
        how = "; and ".join(dict.fromkeys(method.description for method in batch.methods))
        is_plain = how and not asked.world.pattern  # a pattern says itself what it is made of
        summary = f"{found}. They come from {how}." if is_plain else f"{found}."
        if inherited := inherited_settings(request_of(asked, more=False)):
            summary += f" {inherited}"
        self._say(summary, "No names", can_go_on=not batch.shortfall)
        if had and batch.found:
            self.grid.scroll_to_row(had)

    def _stopped(self) -> None:
        if self._if_stopped:
            self._if_stopped()
        self._say("Stopped. Click “More names” to continue.", "Stopped", can_go_on=True)

    def _refuse(self, error: BigramError) -> None:
        self._show([])
        self._say("No names.", "No names", can_go_on=False)
        self.notice.warn(error)

    def _say(self, summary: str, in_an_empty_grid: str, *, can_go_on: bool) -> None:
        self.summary.setText(summary)
        self.grid.say_while_empty(in_an_empty_grid)
        self.more.setEnabled(can_go_on)

    def _show(self, names: list[str]) -> None:
        self.notice.clear()
        self.grid.show_names(names)
        self.export.setEnabled(bool(names))
        self._follow_selection()

    def _pick(self, name: str) -> Pick:
        project = self.workspace.project
        return project.names.find(name, source_of(project))

    def _respell(self, old: str, text: str) -> None:
        if text.split() not in ([], old.split()):
            self.workspace.apply(
                "Respell a name", partial(_respelt_and_kept, self._pick(old), text)
            )

    def _change(self, undo_label: str, **settings: object) -> None:
        naming = self.workspace.project.naming.changed(**settings)
        self.workspace.apply(undo_label, partial(replace, naming=naming))

    def _ways_to_hold(self, picked: list[Pick]) -> dict[str, Action]:
        """A menu entry for each part of one name from the pattern or the join in view."""
        project = self.workspace.project
        if len(picked) != 1 or picked[0].source != source_of(project):
            return {}
        parts = list(parts_of(project, picked[0]).values())
        held = [*project.naming.hold, *[""] * len(parts)][: len(parts)]
        return {
            caption(f"Hold {quoted(part)}, and redraw the rest"): partial(
                self._change, "Hold a part", hold=(*held[:at], part, *held[at + 1 :])
            )
            for at, part in enumerate(parts)
            if part and not held[at] and held.count("") > 1
        }

    def _selected_in_grid(self) -> list[Pick]:
        return [self._pick(name) for name in self.grid.selected()]

    def _pick_in_grid(self) -> None:
        if self.grid.selected():
            self.cast.tree.clearSelection()
        self._follow_selection()

    def _pick_in_cast(self) -> None:
        if self.cast.selected():
            self.grid.clearSelection()
        self._follow_selection()

    def _follow_selection(self) -> None:
        picked = self._selected_in_grid() or self.cast.selected()
        self.like.setEnabled(bool(picked))
        for marking, own in self._menus.items():
            like = {"More like this": self._make_like_picked}
            marking.others = like | self._ways_to_hold(picked) | own

    def _make_like_picked(self) -> None:
        if picked := self._selected_in_grid() or self.cast.selected():
            self._change("Make names like these", like=[pick.text for pick in picked])
