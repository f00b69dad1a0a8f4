"""Lessons: data files of steps, whose texts are filled in from the computed numbers."""
