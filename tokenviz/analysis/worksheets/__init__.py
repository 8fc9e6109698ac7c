"""Pen-and-paper questions that differ from student to student, with their keys and marking."""

from tokenviz.analysis.worksheets.sheet import AnswerKey, Worksheet, worksheet

__all__ = ["AnswerKey", "Worksheet", "worksheet"]
