"""A project and the way that it came: undo is a stack, since every change makes a new value."""

from dataclasses import dataclass

from bigram_gui.project.project import Edit, Project


@dataclass(frozen=True)
class UndoStep:
    """One action that can be undone or redone."""

    label: str  # such as "Rename the list"
    project: Project  # on the far side of the step


class Timeline:
    """A project with its undo and redo stacks."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.past: list[UndoStep] = []
        self.future: list[UndoStep] = []
        self._gesture: object = None
        self._leads_to = ""

    def apply(self, label: str, edit: Edit, gesture: object = None) -> None:
        """Edits in a row with one `gesture`, such as a slider's drag, are undone as one."""
        before, self.project = self.project, edit(self.project)
        if self.project == before:
            return
        if label == self._leads_to:
            self.past[-1] = UndoStep(label, self.past[-1].project)
        elif gesture is None or gesture != self._gesture:
            self.past.append(UndoStep(label, before))
        elif self.project == self.past[-1].project:  # it ended where it began
            self.project = self.past.pop().project  # with what was on offer then
            gesture = None
        self.future.clear()
        self._gesture, self._leads_to = gesture, ""

    def amend(self, edit: Edit) -> None:
        """A result that comes in by itself is no step: it goes wherever what it belongs to is."""
        self.project = edit(self.project)
        for steps in (self.past, self.future):
            steps[:] = [UndoStep(step.label, edit(step.project)) for step in steps]

    def lead_to(self, label: str) -> None:
        """The last step only prepared for one with this label. If that is next, they are one."""
        self._gesture, self._leads_to = None, label

    def end_gesture(self) -> None:
        self._gesture, self._leads_to = None, ""

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[UndoStep], other: list[UndoStep]) -> None:
        if source:
            step = source.pop()
            other.append(UndoStep(step.label, self.project))
            self.project = step.project
            self.end_gesture()
