"""Short tables of what a command read or made."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pydcg.api.generating import Cycle, validated_on
from pydcg.api.reading import Account
from pydcg.api.tpms import TPM
from pydcg.cli.terminal import say, table

_LISTED = 10


def show_cycles(cycles: Sequence[Cycle]) -> None:
    """One row for each of the first cycles, and what they were validated on."""
    values = [list(cycle.summary().values()) for cycle in cycles]
    rows: list[list[object]] = [[number, *row] for number, row in enumerate(values[:_LISTED], 1)]
    if len(cycles) > _LISTED:
        rows.append([f"mean of {len(cycles)}", *np.mean(values, axis=0)])
    table(["Cycle", *cycles[0].summary()], rows)
    if bands := validated_on(cycles):
        say(bands)


def show_tpm(tpm: TPM) -> None:
    """Size, grid, and each method's variables."""
    say(f"TPM {tpm.name}")
    for label, text in tpm.summary().items():
        say(f"  {label + ':':<17}{text}")
    say("Representative variables")
    for method in tpm.selections:
        say(f"  {method + ':':<17}{', '.join(tpm.representative(method))}")


def show_accounts(accounts: Sequence[Account], each: bool) -> None:
    """How the sources were read: in total, and on request one by one."""
    if each or len(accounts) == 1:
        for account in accounts:
            say(str(account))
    if len(accounts) > 1:
        total = Account.total(accounts)
        total.source = f"{sum(a.error is None for a in accounts)} of {len(accounts)} files read"
        say(str(total))
        layouts = Counter(
            "; ".join(f"{role}: {text}" for role, text in one.columns.items() if role != "group")
            for one in accounts
            if one.mapping
        )
        for columns, count in layouts.most_common(None if each else _LISTED):
            say(f"  columns of {count}  {columns}")
