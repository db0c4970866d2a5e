"""Raw CAN logs. The frames are packed by hand, and written by python-can."""

import struct
from datetime import datetime

import can
import numpy as np
import pytest
from invented_drive import SPEED, TIME, TRIP

import pydcg

DBC = """VERSION ""
BU_: ECU
BO_ 2566844926 CCVS: 8 ECU
 SG_ WheelBasedVehicleSpeed : 8|16@1+ (0.00390625,0) [0|250.996] "km/h" ECU
BO_ 291 Engine: 8 ECU
 SG_ EngineSpeed : 0|16@1+ (0.125,0) [0|8031] "rpm" ECU
BA_DEF_ BO_ "VFrameFormat" ENUM "StandardCAN","ExtendedCAN","reserved","J1939PG";
BA_DEF_DEF_ "VFrameFormat" "StandardCAN";
BA_ "VFrameFormat" BO_ 2566844926 3;
"""
START = datetime(2025, 3, 1, 9).timestamp()


def frames():
    counts = np.where((TIME >= 300) & (TIME < 312), 0xFFFF, (SPEED * 256).round()).astype(int)
    for time, count in zip(START + TIME, counts, strict=True):
        # The sender's address, in the last byte, is not the one in the DBC.
        yield can.Message(time, 0x18FEF100, data=struct.pack("<xH5x", count), channel=0)
        for number in (291, 5):
            data = struct.pack("<H6x", 7200)
            yield can.Message(time + 0.01, number, is_extended_id=False, data=data, channel=0)


@pytest.mark.parametrize("suffix", ["blf", "asc", "log", "mf4", "trc"])
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_frames_are_decoded_with_their_dbc(tmp_path, written, suffix):
    with can.Logger(log := tmp_path / f"drive.{suffix}") as logger:
        for frame in frames():
            logger(frame)
    with pytest.raises(pydcg.ChoiceError, match="DBC file with dbc"):
        pydcg.read_trips(log)
    (trip,) = pydcg.read_trips(tmp_path, dbc=written(DBC, "truck.dbc"))
    assert trip.speed == pytest.approx(TRIP, abs=0.01)
    assert set(trip.signals["rpm"]) == {900} and trip.bridged.sum() == 12
    if suffix == "asc":
        assert trip.start == datetime(2025, 3, 1, 9, 0, 2)


def test_a_wrong_dbc_is_named(written):
    log = written("(1700000000.123456) can0 001#00\n", "a.log")
    for dbc, message in (
        (written(DBC, "other.dbc"), "none of the wanted messages"),
        (written("no database", "broken.dbc"), r"broken\.dbc"),
        ("missing.dbc", "no DBC file"),
    ):
        with pytest.raises(pydcg.Error, match=message):
            pydcg.read_trips(log, dbc=dbc)
