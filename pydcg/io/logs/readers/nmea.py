"""NMEA 0183, as GPS receivers write it."""

import datetime
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.errors import InputError
from pydcg.io.logs.readers.text import opened
from pydcg.io.logs.table import Table

SENTENCE = re.compile(rb"\$[A-Z]{2}(?:RMC|GGA|VTG),[^\r\n$*]{0,160}\*[0-9A-Fa-f]{2}")
_FIELDS = {
    "RMC": {"spd": "speed [knots]", "lat": "latitude", "lon": "longitude", "date": "date"},
    "GGA": {"alt": "altitude [m]", "lat": "latitude", "lon": "longitude"},
    "VTG": {"sogn": "speed [knots]"},
}


def nmea_tables(path: Path) -> list[Table]:
    """A row for each time. A sentence with a wrong checksum or without a fix leaves a gap."""
    import pynmeagps

    rows: list[dict[str, Any]] = []
    with opened(path) as stream:
        content = b"".join(iter(lambda: stream.read(2**20), b""))
    has_fix = False
    for sentence in SENTENCE.finditer(content):
        try:
            message = pynmeagps.NMEAReader.parse(sentence[0] + b"\r\n")
        except (pynmeagps.NMEAParseError, pynmeagps.NMEATypeError, pynmeagps.NMEAMessageError):
            has_fix = False
            continue
        fields = vars(message)
        if isinstance(time := fields.get("time"), datetime.time):  # VTG has the last time.
            has_fix = fields.get("status") != "V" and fields.get("quality") != 0
            if has_fix and (not rows or rows[-1]["time"] != time):
                rows.append({"time": time})
        if has_fix:
            named = _FIELDS[sentence[0][3:6].decode()].items()
            rows[-1] |= {name: fields[key] for key, name in named if fields.get(key, "") != ""}
    if not rows:
        raise InputError("none of its NMEA sentences has a fix; check the receiver")
    frame = pd.DataFrame(rows).replace("", np.nan)
    frame["time UTC"] = [time.isoformat("milliseconds") for time in frame.pop("time")]
    if "date" in frame:
        frame["date"] = pd.to_datetime(frame["date"], errors="coerce")
    return [Table.of_frame(frame)]
