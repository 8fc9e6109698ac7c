"""Check a student's BPE merges against a convention, and find why they differ."""

from tokenviz.analysis.homework.assignment import Assignment, check_merges, checking, comparing
from tokenviz.analysis.homework.conventions import PRESETS
from tokenviz.analysis.homework.result import MergeCheck
from tokenviz.analysis.homework.student_merges import MergesFile

__all__ = [
    "PRESETS",
    "Assignment",
    "MergeCheck",
    "MergesFile",
    "check_merges",
    "checking",
    "comparing",
]
