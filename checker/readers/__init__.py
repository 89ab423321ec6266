"""Readers turn the text of one file into facts."""
