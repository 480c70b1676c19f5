"""The trajectory judge. It is blind to the model, the success check and the tripwires."""

from benchlib.grading.judge.hearing import Ask, Verdict
from benchlib.grading.judge.judge import Judge
from benchlib.grading.judge.transcript import Call

__all__ = ["Ask", "Call", "Judge", "Verdict"]
