"""Formats that pydcg knows and does not read, so that a refusal can name them."""

import re

from pydcg._core.errors import InputError

_AS_CSV = "export its time and speed as CSV"
_AS_GPX = "convert it to GPX or CSV"
_UNPACK = "unpack it, and give the folder"

FOREIGN_LOGS = {
    ".fit": ("a Garmin FIT file", _AS_GPX),
    ".tcx": ("a Garmin TCX file", _AS_GPX),
    ".kml": ("a KML file", _AS_GPX),
    ".kmz": ("a KMZ file", _AS_GPX),
    ".ubx": ("a u-blox UBX log", "convert it to NMEA"),
    ".tdms": ("an NI TDMS file", _AS_CSV),
    ".bag": ("a ROS bag", _AS_CSV),
    ".mcap": ("an MCAP file", _AS_CSV),
    ".dxd": ("a Dewesoft file", _AS_CSV),
    ".ld": ("a MoTeC log", _AS_CSV),
    ".xrk": ("an AiM log", _AS_CSV),
    ".feather": ("a Feather file", "save it as Parquet"),
}
_BY_SUFFIX = FOREIGN_LOGS | {
    ".dbc": ("a CAN database, which holds no measurements", "give it as dbc, beside the log"),
    ".slx": ("a Simulink model", "save its speed signal in a MAT file"),
    ".docx": ("a Word document", _AS_CSV),
    ".pkl": ("a Python pickle, which is not safe to open", "save it as Parquet or CSV"),
}
_BY_START = {
    rb"PK\x03\x04": ("a ZIP archive", _UNPACK),
    rb"7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar": ("an archive", _UNPACK),
    rb"%PDF": ("a PDF document", _AS_CSV),
    rb"\x89PNG|\xff\xd8\xff": ("a picture", "give the log itself"),
    rb"\x89HDF": ("an HDF5 file", _AS_CSV),
    rb"SQLite format": ("an SQLite database", _AS_CSV),
    rb"\x93NUMPY": ("a NumPy file", "load it, and pass the array"),
    rb"MATLAB \d\.\d MAT": ("a MAT file", "end its name in .mat"),
    rb"\xd0\xcf\x11\xe0": ("an old Office file", "end its name in .xls if it is a workbook"),
    rb"PAR1": ("a Parquet file", "end its name in .parquet"),
    rb".{8}\.FIT": FOREIGN_LOGS[".fit"],
    rb"TDSm": FOREIGN_LOGS[".tdms"],
    rb"<.{0,999}<fcd-export": ("SUMO's FCD output as XML", "convert it with SUMO's xml2csv"),
    rb"<\?xml": ("an XML file", _AS_CSV),
    rb"(?i:<!doctype html|<html)": ("a web page", "download the log itself"),
    rb'(?:\[\s{0,99})?\{\s{0,99}"': ("a JSON file", _AS_CSV),
    rb"version https://git-lfs": ("a Git LFS pointer", "fetch the log with git lfs pull"),
}
_START = re.compile(b"|".join(b"(%s)" % start for start in _BY_START), re.DOTALL)


def refuse_known(suffix: str, start: bytes) -> None:
    """Raise if a file's suffix or first bytes are those of a format that is not read."""
    found = _BY_SUFFIX.get(suffix)
    if found is None and (match := _START.match(start.removeprefix(b"\xef\xbb\xbf"))):
        found = list(_BY_START.values())[(match.lastindex or 1) - 1]
    if found is not None:
        raise InputError("it is {}; {}".format(*found))
