"""What vehicles and loggers can do. Trust, filling and standstill all judge by these."""

# Accelerations, in km/h per second.
GENTLE = 0.5 * 3.6  # A driver who stops or starts does so at least this briskly.
ORDINARY = 1.0 * 3.6  # This is assumed where a change of speed was not logged.
HARD = 3.0 * 3.6  # A harder change is real only if it goes on for more than one sample.
IMPOSSIBLE = 10.0 * 3.6  # No road vehicle changes its speed faster.

# Speeds, in km/h.
NEAR_REST = 5.0  # A vehicle that is slower than this is about to stop, or has just started.
SLOW = 16.0  # Below this, some loggers write zero or nothing, and a parked receiver may drift.

# Times, in seconds.
BRIEF = 5.0  # A spike is shorter than this, and a gap is longer.
LONGEST_STEP = 8.0  # Steady sampling that is slower than this shows no accelerations.

POSITION_NOISE = 20.0  # Two fixes of a vehicle that stands may lie this far apart [m].
