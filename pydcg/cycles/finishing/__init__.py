"""What every cycle gets after its walk: hills, and the limits of its vehicle and its road."""
