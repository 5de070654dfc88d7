"""Commands that we print for a user to paste."""

import re
import shlex
import sys


def quoted(word: object) -> str:
    """As one argument for this system's shell. Windows' cmd knows only double quotes."""
    text = str(word)
    system: str = sys.platform
    if system != "win32":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w.:/\\+-]+", text) else '"' + text.replace('"', '""') + '"'
