"""Sentences and captions that several pages share."""
