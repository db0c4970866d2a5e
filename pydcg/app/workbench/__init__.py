"""The app's model: its files, settings and results. Nothing here draws a page."""
