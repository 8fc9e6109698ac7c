"""Check a student's BPE merges against a convention, and find why they differ."""

from tokenviz.analysis.homework.assignment import check_merges, checking
from tokenviz.analysis.homework.conventions import PRESETS
from tokenviz.analysis.homework.result import MergeCheck
from tokenviz.analysis.homework.student_merges import MergesFile

__all__ = ["PRESETS", "MergeCheck", "MergesFile", "check_merges", "checking"]
