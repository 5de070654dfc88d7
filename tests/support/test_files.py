import os
import stat

import pytest

from sim import InputError
from sim.support.files import write_text


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    path = tmp_path / "tower.toml"
    path.write_text("old")
    path.chmod(mode)
    write_text(path, "new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


@pytest.mark.parametrize("name", ["tower.png", "cards.PDF", "mine.py"])
def test_no_text_goes_under_a_name_that_promises_something_else(tmp_path, name):
    with pytest.raises(InputError, match="writes a text file"):
        write_text(tmp_path / name, "version = 1")
    assert not list(tmp_path.iterdir())
