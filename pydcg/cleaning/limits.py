"""What vehicles and loggers can do. Every judgement of a log's speed uses these numbers."""

# Changes of speed, in km/h per second.
GENTLE = 0.5 * 3.6  # A driver who stops or starts does so at least this fast.
ORDINARY = 1.0 * 3.6  # This is assumed for braking or a launch that was not logged.
BRISK = 1.5 * 3.6  # This is assumed for a change that a stuck value has hidden.
HARD = 3.0 * 3.6  # A harder change is real only if it goes on for more than one sample.
IMPOSSIBLE = 10.0 * 3.6  # No road vehicle changes its speed faster.

# Speeds, in km/h.
STILL = 0.3  # A vehicle that stays slower than this stands.
SPEED_NOISE = 2.0  # Rounding and noise may change a reading by this much, also at rest.
NEAR_REST = 5.0  # A vehicle that is slower than this is about to stop, or has just started.
SLOW = 16.0  # Below this, some loggers write zero or nothing, and a parked receiver may drift.

# Times, in seconds.
INSTANT = 0.7  # A change counts as taking at least this long, so noise in fast logs is no leap.
MOMENT = 2.0  # It takes this long to see that a speed stays the same, or that it rises.
BRIEF = 5.0  # A spike is shorter than this, and a gap is longer.
LONGEST_STEP = 8.0  # Steady sampling that is slower than this shows no accelerations.

# Positions.
POSITION_NOISE = 20.0  # Two fixes of a vehicle that stands may lie this far apart [m].
SCATTER = 0.25  # Bends and lag make two measurements of one speed differ by up to this share.

# Evidence.
FEW = 10  # Fewer events than this may be chance. More show a habit of the logger.
NEARLY_ALL = 0.9  # A column that has this share of another one's values is as complete.
ROUGHER = 1.5  # Rows of two drives that are mixed change at least this many times as much.
