"""Where saved games and remembered choices are kept."""

import os
from pathlib import Path

import platformdirs

from sim.support.files import refusing


def home(inside: str = "") -> Path:
    """$UBONGO_HOME, or else the system's folder for this user's data, or one `inside`. It is made too."""
    root = os.environ.get("UBONGO_HOME") or platformdirs.user_data_dir("ubongo", appauthor=False)
    folder = Path(root) / inside
    with refusing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
