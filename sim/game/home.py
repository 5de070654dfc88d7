"""Where saved games and remembered choices are kept."""

import os
from pathlib import Path

import platformdirs

from sim.support.files import refusing


def home() -> Path:
    """$UBONGO_HOME, or else the system's folder for this user's data. It is made if need be."""
    folder = Path(os.environ.get("UBONGO_HOME") or platformdirs.user_data_dir("ubongo", appauthor=False))
    with refusing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
