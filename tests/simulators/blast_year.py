"""BLAST-Lite on a usage profile: python blast_year.py usage.csv

It runs in an environment of its own, as BLAST-Lite needs NumPy 1. It prints the days simulated,
the equivalent full cycles, and the share of the capacity that is left.
"""

import sys

import pandas as pd
from blast.models import Nmc111_Gr_Kokam75Ah_Battery

profile = pd.read_csv(sys.argv[1], comment="#").assign(Temperature_C=25.0)
cell = Nmc111_Gr_Kokam75Ah_Battery()
cell.simulate_battery_life(profile)
print(cell.stressors["t_days"][-1], cell.stressors["efc"][-1], cell.outputs["q"][-1])
