"""Measured trips: the data types, resampling, cleaning and splitting."""
