"""A battery through days of driving, parking and charging."""
