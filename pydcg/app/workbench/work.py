"""The one record of a user's data, settings and result. It outlives the page that shows it."""

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from pydcg._core.errors import InputError
from pydcg.app.workbench.files import RoadFiles
from pydcg.app.workbench.library import Library
from pydcg.app.workbench.logs.store import Logs
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.result import Result

_FITTED = "fit:"
_KEPT_FITS = 10  # Back can return to so many fits. Each keeps its trips in memory.
_KEPT_WITHOUT_FILES = 5  # Older records without files go, as their addresses can restore them.


class Address(NamedTuple):
    """What the address bar holds: the settings of the cycles on show, and where the user is."""

    settings: dict[str, str]
    view: str = ""
    tab: str = ""
    cycle: str = ""
    work: str = ""

    @classmethod
    def of(cls, query: str) -> "Address":
        """From the part after the question mark."""
        settings = dict(parse_qsl(query.removeprefix("?")))
        places = {name: settings.pop(name, "") for name in cls._fields[1:]}
        return cls(settings, **places)

    def __str__(self) -> str:
        pairs = self.settings | dict(zip(self._fields[1:], self[1:], strict=True))
        return "/?" + urlencode({key: text for key, text in pairs.items() if text}, safe=":,")


@dataclass
class Work:
    """What a reload must find again.

    Attributes:
        fit_texts: The entries of the form that fits.
        fits: The TPMs from the user's files, by their keys, the newest last.
        settings, result: The last cycles, and the TPM's key and the entries that made them.
        draft: What has been typed into the form since.
        pages: How many pages show it.
    """

    library: Library
    key: str = field(default_factory=lambda: secrets.token_hex(6))
    logs: Logs = field(default_factory=Logs)
    roads: RoadFiles = field(default_factory=RoadFiles)
    fit_texts: dict[str, str] = field(default_factory=dict)
    fits: dict[str, Origin] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    result: Result | None = None
    draft: dict[str, str] = field(default_factory=dict)
    pages: int = 0

    @property
    def is_spare(self) -> bool:
        """Whether no page shows it, and it holds nothing of the user's."""
        return not (self.pages or self.fits or self.logs.listed or self.roads.paths)

    def close(self) -> None:
        """Delete the copies of the user's files."""
        self.logs.close()
        self.roads.close()

    def add_fit(self, origin: Origin) -> str:
        """Keep a new TPM, and return its key."""
        key = _FITTED + secrets.token_hex(3)
        self.fits = dict([*self.fits.items(), (key, origin)][-_KEPT_FITS:])
        return key

    def labels(self, chosen: str) -> dict[str, str]:
        """The TPMs to choose from, by their keys: the newest fit, and the library's."""
        newest = list(self.fits)[-1:]
        own = {
            key: f"{origin.tpm.name} ({'your files' if key in newest else 'an earlier fit'})"
            for key, origin in self.fits.items()
            if key in (*newest, chosen)
        }
        return own | self.library.labels()

    def origin(self, key: str) -> Origin:
        """The TPM with this key."""
        if key.startswith(_FITTED) and key not in self.fits:
            raise InputError(
                "The TPM of this address was not saved, and the app no longer has it; "
                "fit it again under Measured driving, or choose another.",
                options=["tpm"],
            )
        return self.fits.get(key) or self.library.origin(key)


class Works:
    """The records by their keys. One that is on show or has files stays until the app stops."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._works: dict[str, Work] = {}

    def get(self, key: str) -> Work | None:
        """The record with this key."""
        return self._works.get(key)

    def open(self, key: str) -> Work:
        """The record with this key, or a new one, for one more page."""
        work = self._works.pop(key, None) or Work(self._library)
        self._works[work.key] = work
        work.pages += 1
        return work

    def leave(self, work: Work) -> None:
        """A page has gone. The oldest records that hold nothing of the user's go too."""
        work.pages -= 1
        spare = [key for key, one in self._works.items() if one.is_spare]
        for key in spare[:-_KEPT_WITHOUT_FILES]:
            self._works.pop(key).close()

    def close(self) -> None:
        """Delete every upload."""
        for work in self._works.values():
            work.close()
