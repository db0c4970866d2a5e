"""Short tables of what a command read or made."""

from collections.abc import Sequence

import numpy as np

from pydcg.cli.terminal import say, table
from pydcg.measures.variables import VARIABLES
from pydcg.model.tpm import TPM
from pydcg.synthesis.cycle import Cycle
from pydcg.synthesis.validation import band_edges
from pydcg.trips.account import Account

_LISTED = 10
_CYCLE_COLUMNS = {
    "duration [s]": "drivingTime",
    "distance [km]": "drivingDistance",
    "mean [km/h]": "meanVelocity",
    "top [km/h]": "maxVelocity",
    "stops": "nrOfStops",
    "MTF [kWh/km]": "MTF",
}


def show_cycles(cycles: Sequence[Cycle]) -> None:
    """One row for each of the first cycles, and what they were validated on."""
    rows: list[list[object]] = [
        [number, *(cycle.characteristics[name] for name in _CYCLE_COLUMNS.values())]
        for number, cycle in enumerate(cycles[:_LISTED], 1)
    ]
    if len(cycles) > _LISTED:
        values = [[c.characteristics[name] for name in _CYCLE_COLUMNS.values()] for c in cycles]
        rows.append([f"mean of {len(cycles)}", *np.mean(values, axis=0)])
    table(["cycle", *_CYCLE_COLUMNS], rows)
    validation = cycles[0].validation
    if validation is not None and validation.variables:
        say(f"Within the middle {validation.limit:g} % of the trips on:")
        say(f"  {', '.join(validation.variables)}")


def show_tpm(tpm: TPM) -> None:
    """Size, grid, and each method's variables."""
    say(f"TPM {tpm.name}: {tpm.trip_count} trips of the category {tpm.category}")
    say(f"  {tpm.of_trips('drivingDistance').sum():,.0f} km, median duration {tpm.duration:g} s")
    say(f"  {len(tpm.chain.states)} states, {len(tpm.chain.source)} transitions")
    say(f"  ts {tpm.ts:g} s, vel_res {tpm.vel_res:g} km/h, acc_res {tpm.acc_res:g} m/s²")
    rows = [(method, ", ".join(chosen.variables)) for method, chosen in tpm.selections.items()]
    if rows:
        table(["method", "variables"], rows, left=2)


def show_bands(tpm: TPM, limit: float) -> None:
    """Each variable's median and band."""
    low, high = band_edges(tpm.statistics, limit)
    medians = np.median(tpm.statistics, axis=0)
    rows = [
        (k + 1, name, unit, low[k], medians[k], high[k])
        for k, (name, unit, _) in enumerate(VARIABLES)
        if not np.isnan(medians[k])
    ]
    table(["", "variable", "unit", "low", "median", "high"], rows, left=3)


def show_accounts(accounts: Sequence[Account], each: bool) -> None:
    """How the sources were read: in total, and on request one by one."""
    if each or len(accounts) == 1:
        for account in accounts:
            say(str(account))
    if len(accounts) > 1:
        total = Account.total(accounts)
        total.source = f"{sum(a.error is None for a in accounts)} of {len(accounts)} files read"
        total.columns = {
            role: ", ".join(sorted({a.columns[role] for a in accounts if role in a.columns})[:4])
            for account in accounts
            for role in account.columns
        }
        say(str(total))
