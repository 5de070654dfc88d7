"""Reading text as people save it, writing files whole or not at all, and finding shipped files."""

import codecs
import errno
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from sim.support import limits
from sim.support.errors import InputError

FileName = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


_NOT_OUR_TEXT = (
    *("png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "mp4", "glb", "stl", "3mf"),
    *("pdf", "xlsx", "xls", "ods", "docx", "zip", "parquet", "py", "ipynb"),
)


# How the files of other programs begin, or what their archives hold.
_OTHER_FORMATS = (
    (rb"%PDF-", "a PDF document"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyphei", "a picture"),
    (rb"\xd0\xcf\x11\xe0", "an old Excel or Word file (.xls or .doc), or one with a password"),
    (rb"PAR1", "a Parquet file"),
    (rb"\x93NUMPY", "a numpy .npy file"),
    (rb"glTF", "a GLB model"),
    (rb"\x1f\x8b", "a gzip archive"),
    (rb"PK\x03\x04.*xl/workbook", "an Excel workbook"),
    (rb"PK\x03\x04.*word/document", "a Word document"),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet (.ods)"),
    (rb"PK\x03\x04.*opendocument", "an OpenDocument file"),
    (rb"PK\x03\x04.*\.iwa", "a Numbers or Pages document"),
    (rb"PK\x03\x04", "a zip archive"),
)
_OTHER_TEXT_FORMATS = (
    (r"\{\\rtf", "a Rich Text (RTF) document"),
    (r"<(?:!doctype html|html|table|body|meta)", "a web page (HTML)"),
    (r"<(?:\?xml|svg|mujoco)", "an XML file"),
    (r"\\(?:documentclass|begin\{)", "a LaTeX file"),
)


def shipped(*parts: str) -> Path:
    """A path below `assets` or `scenes`, in an installed wheel or in a checkout."""
    package = Path(__file__).resolve().parent.parent
    in_wheel = package / "_shipped"
    return (in_wheel if in_wheel.is_dir() else package.parent).joinpath(*parts)


def exists(name: str | Path) -> bool:
    """Whether `name` is on disk. Text that cannot be a path, such as a long drawing, is not."""
    try:
        return bool(str(name)) and Path(name).exists()
    except (OSError, ValueError):
        return False


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending as a newline."""
    for start, kind in _OTHER_FORMATS:
        if re.match(start, data, re.DOTALL):
            raise InputError(f"this is {kind}, and not a text file. Save it as plain text or CSV, in UTF-8.")
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data:
        encodings = ["utf-16-be" if data[0::2].count(0) > data[1::2].count(0) else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                text = text.lstrip("\ufeff").rstrip("\x1a")
                return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("this is not a text file. Save it as plain text or CSV, in UTF-8.")


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data


def require_no_markup(text: str) -> None:
    """Refuse text that another program has wrapped in its own format."""
    for start, kind in _OTHER_TEXT_FORMATS:
        if re.match(rf"\s*+{start}", text, re.IGNORECASE):
            raise InputError(f"this is {kind}, and not plain text. Save it as plain text, in UTF-8.")


def read_text(path: str | Path, most_bytes: int = limits.FILE_BYTES) -> str:
    """The text of a file. Errors leave the path out, so wrap the call in `located(path)`."""
    return decode(read_bytes(path, most_bytes))


def read_bytes(path: str | Path, most_bytes: int = limits.FILE_BYTES) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise InputError("this is not the name of a file. Give text or a Path.")
    try:
        if Path(path).is_dir():
            raise InputError("this is a folder. Name a file in it.")
        with Path(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError("no such file. Check the name and the folder.") from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({cause}). Check the name and its permissions.") from None
    if len(data) > most_bytes:
        raise InputError(f"the file is too large: the limit is {most_bytes / 1e6:g} MB. Use a smaller one.")
    return data


@contextmanager
def refusing(path: str | Path) -> Iterator[None]:
    """Turn a failure to write there into our own error."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: str | Path, error: OSError) -> InputError:
    """The message for a failed write, with the remedy that fits its cause."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return InputError(f"{path}: cannot be written: the disk is full. Free some space and try again.")
    if isinstance(error, FileNotFoundError) and not Path(path).parent.is_dir():
        return InputError(f"{path}: cannot be written: the folder does not exist. Create it first.")
    cause = error.strerror or error
    return InputError(f"{path}: cannot be written ({cause}). Choose a place that you may write to.")


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """An empty file beside `path`, gone again at the end unless it was renamed."""
    draft = path.parent / f".draft-{secrets.token_hex(6)}{path.suffix}"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: cannot be written: it is a folder or a device. Name a file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(
                f"{path}: cannot be written: it is read-only. Name another file, or allow writing."
            )
        # The draft of a private file is private too. The umask still applies, until the draft is renamed.
        draft.touch(stat.S_IMODE(path.stat().st_mode) | 0o600 if path.exists() else 0o666, exist_ok=False)
        yield draft
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def require_writable(path: str | Path) -> None:
    """Fail now, not after the long work whose result goes to `path`."""
    with _draft(Path(path)):
        pass


@contextmanager
def writing(path: str | Path) -> Iterator[Path]:
    """Yield a draft with the same ending, which becomes `path` only if the block ends well."""
    target = Path(path).resolve() if Path(path).is_symlink() else Path(path)
    with _draft(target) as draft:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _keep_permissions(target, draft)
        draft.replace(target)


def _keep_permissions(old: Path, new: Path) -> None:
    """Some file systems have no permissions, and only the owner's own groups can be given."""
    with suppress(OSError):
        before = old.stat()
        if hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(new, -1, before.st_gid)
        new.chmod(stat.S_IMODE(before.st_mode))


def require_text_ending(path: str | Path) -> None:
    """Refuse to put text under a name that promises a picture, a document or a program."""
    ending = Path(path).suffix.lower()
    if ending[1:] in _NOT_OUR_TEXT:
        raise InputError(
            f"{path}: this writes a text file, which is no {ending} file. End the name with .toml "
            "for a scene or deck, or .json for a game. `ubongo render` makes pictures."
        )


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8, whole or not at all."""
    require_text_ending(path)
    with writing(path) as draft:
        draft.write_bytes(text.encode("utf-8", "replace"))


def free_stem(folder: Path, stem: str, *endings: str) -> Path:
    """`folder/stem`, numbered if need be so that no file with one of `endings` is replaced."""
    names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return folder / next(name for name in names if not any(exists(folder / (name + e)) for e in endings))
