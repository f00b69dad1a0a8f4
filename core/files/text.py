"""A file's bytes as text."""

from .documents import decoded_text as decoded_text
