"""What the caller states about one file: the options for all, and `columns` for some."""

from dataclasses import dataclass, field
from datetime import tzinfo
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from pydcg.cleaning.account import Account
from pydcg.io.logs.headers import Header
from pydcg.io.logs.options import NoColumnError, ReadingOptions

if TYPE_CHECKING:
    from pydcg.io.logs.table import Table

_NO_COLUMN = "none"


@dataclass(frozen=True)
class Stated:
    """What the caller states about one file.

    Attributes:
        names: For each quantity, the column that holds it.
        optional: The quantities that were named for all files. This one need not have the column.
        spacing: The time between rows that have none [s].
    """

    names: dict[str, str] = field(default_factory=dict)
    optional: frozenset[str] = frozenset()
    group: tuple[str, ...] = ()
    unit: str | None = None
    spacing: float | None = None
    zone: tzinfo | None = None
    dbc: tuple[str, ...] = ()

    @classmethod
    def of(cls, options: ReadingOptions, path: Path | None, account: Account) -> "Stated":
        """What holds for the file at a path. Of two patterns that match, the later one wins."""
        given = {key: value for key, value in vars(options).items() if value is not None}
        optional = {"speed", "time", "group"}
        for pattern, answers in (options.columns or {}).items():
            if pattern == "*" or (path is not None and _matches(path, pattern)):
                account.used.add(f"columns {pattern}")
                given |= answers
                optional = (
                    optional | answers.keys() if pattern == "*" else optional - answers.keys()
                )
        others = {*vars(options)} - {"speed", "time"}
        return cls(
            {key: name for key, name in given.items() if key not in others},
            frozenset(optional),
            given.get("group", ()),
            given.get("unit"),
            given.get("ts"),
            ZoneInfo(given["timezone"]) if "timezone" in given else None,
            given.get("dbc", ()),
        )

    def candidates(self, table: "Table", quantity: str, account: Account) -> dict[int, Header]:
        """The column that the caller names, or else those whose headers may name the quantity."""
        name = self.names.get(quantity)
        if name == _NO_COLUMN and name not in table.headers:
            return {}
        own = table.candidates(quantity)
        named = {} if name is None else self.named(table, quantity, [name], account)
        if named and quantity in self.optional and not named.items() <= own.items():
            account.used.add(f"{'overruled' if own else 'needed'} {quantity}")
        return named or own

    def named(
        self, table: "Table", option: str, names: list[str], account: Account
    ) -> dict[int, Header]:
        """The columns with these names; none if the table lacks one and need not have it."""
        try:
            columns = dict(table.named(name, option) for name in names)
        except NoColumnError as error:
            if option not in self.optional:
                raise
            error.args = (f"Cannot read {account.source}: {error}.",)
            account.lacking.setdefault(option, error.with_traceback(None))
            return {}
        account.used.add(option)
        return columns


def _matches(path: Path, pattern: str) -> bool:
    """Whether the pattern is the end of the path, or matches it. A star matches folders too."""
    whole, pattern = "/" + path.as_posix(), pattern.replace("\\", "/").removeprefix("./")
    return whole.endswith("/" + pattern) or fnmatchcase(whole.lower(), "*/" + pattern.lower())
