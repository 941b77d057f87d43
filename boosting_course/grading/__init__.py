"""Grading: submissions in, marks and feedback out. `docs/grading.md` is the manual."""
