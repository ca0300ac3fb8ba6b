"""The predictions that a student has made in the lesson, and how a teacher reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Prediction:
    """The answer that a student chose for one step of the lesson."""

    text: str  # of the choice
    right: bool
    list_id: str = ""  # on another list the step asks another question


Answers: TypeAlias = Mapping[str, Prediction]  # by step, such as "2.5"


def summary(answers: Answers) -> str:
    """A count of right predictions, such as "7 of 9 right". It is empty if there are none."""
    right = sum(each.right for each in answers.values())
    return f"{right} of {len(answers)} right" if answers else ""


def in_full(answers: Answers) -> str:
    """Such as "1.1 ✓ 5; 1.2 ✗ k", in the lesson's order."""
    steps = sorted(answers, key=lambda step: [part.zfill(3) for part in step.split(".")])
    return "; ".join(f"{step} {mark(answers[step])} {answers[step].text}" for step in steps)


def mark(prediction: Prediction) -> str:
    """A tick for a right prediction, and a cross for a wrong one."""
    return "✓" if prediction.right else "✗"
