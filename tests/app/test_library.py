import pytest

import pydcg
from pydcg.app.workbench.library import Library
from pydcg.app.workbench.origin import Origin
from pydcg.app.workbench.work import Address, Works


@pytest.mark.parametrize("name", ["..", "../x", "/etc/x", "a\\b", "C:x", "%2F", "å 道", ".hidden"])
def test_names_stay_in_the_folder_and_come_back(tmp_path, tpm, name):
    key = Library(tmp_path / "tpms").save(Origin(tpm), name)
    assert [file.parent for file in tmp_path.rglob("*.mat")] == [tmp_path / "tpms"]
    later = Library(tmp_path / "tpms")
    assert later.labels()[key] == later.origin(key).tpm.name == name
    with pytest.raises(pydcg.InputError, match="exists"):
        later.save(Origin(tpm), name)


def test_an_address_holds_any_text():
    address = Address({"tpm": "saved:a&b=c #1", "bands": "MTF=:0.2"}, "measured", "Code", "2", "k")
    assert Address.of(str(address).removeprefix("/")) == address


def test_only_records_that_hold_nothing_are_forgotten(tmp_path, tpm):
    works = Works(Library(tmp_path))
    fitted, on_show, empty = (works.open("") for _ in range(3))
    fitted.add_fit(Origin(tpm))
    for work in (fitted, empty, *(works.open("") for _ in range(30))):
        works.leave(work)
    assert [works.get(work.key) for work in (fitted, on_show, empty)] == [fitted, on_show, None]
