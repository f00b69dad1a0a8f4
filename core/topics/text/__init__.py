"""Sentences that several pages share, all written from the current numbers.

`takeaway.py` says what the main figure shows, and `notes.py` what a reader could misread in it.
`omissions.py` says which bounds a figure leaves out, and `setting.py` states parameters' values.
"""
