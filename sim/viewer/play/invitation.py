"""How to join: the QR code, the address and the code."""

from functools import partial

from PIL import Image

from sim.draw.models.look import INK
from sim.server.invitation import Invitation
from sim.support.language import _
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import BAD, MUTED, Ui

WORDS_HEIGHT = 104  # units under the QR code


def _qr_picture(host: Invitation, size: Size) -> Image.Image:
    """Every square has the same whole number of pixels, which a camera reads best."""
    rows = [list(row) for row in host.qr_code().matrix_iter(border=3)]
    squares = Image.new("L", (len(rows), len(rows)))
    squares.putdata([0 if dark else 255 for row in rows for dark in row])
    side = len(rows) * max(1, min(size) // len(rows))
    picture = Image.new("RGBA", size, "white")
    enlarged = squares.resize((side, side), Image.Resampling.NEAREST)
    picture.paste(enlarged, ((size[0] - side) // 2, (size[1] - side) // 2))
    return picture


def in_short(host: Invitation) -> tuple[str, str]:
    """The code and the address, as one would type them."""
    return f"{host.code[:3]} {host.code[3:]}", f"http://{host.addresses[0]}:{host.port}"


def next_address(host: Invitation) -> None:
    first, *others, loopback = host.addresses
    host.addresses = [*others, first, loopback]


def draw(ui: Ui, rect: Rect, host: Invitation) -> None:
    code, address = in_short(host)
    side = min(rect.width, rect.height - WORDS_HEIGHT)
    square = Rect(rect.middle[0] - side / 2, rect.y, side, side)
    if host.on_the_network:
        ui.picture(square, host.url, partial(_qr_picture, host))
    else:
        ui.icon(square._replace(height=0.3 * side), "no-wifi")
        if host.lan:
            words = _("This computer is in no home network, so no phone can join. Connect it to the Wi-Fi.")
        else:
            words = _("Only this computer can join. For phones, start the host with --lan.")
        ui.paragraph(Rect(rect.x, rect.y + 0.36 * side, rect.width, side), words, 17, BAD, "centre")
    row = Rect(rect.x, square.bottom + 6, rect.width, 32)
    ui.label(row, address, 24, INK, "centre", True)
    ui.label(row.moved(0, 26), _("Code"), 15, MUTED, "centre")
    ui.label(row.moved(0, 48)._replace(height=48), code, 42, INK, "centre", True)
