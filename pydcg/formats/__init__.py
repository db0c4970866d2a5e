"""Readers and writers of files, and the built-in TPMs."""
