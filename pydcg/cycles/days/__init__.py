"""Days and years of driving, drawn from the measured days of similar vehicles."""
