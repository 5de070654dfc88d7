"""How to reach a host."""

from dataclasses import dataclass

import segno


@dataclass
class Invitation:
    """`addresses` has the likeliest first, and loopback last. `lan` says whether phones were wanted."""

    addresses: list[str]
    port: int
    code: str
    lan: bool

    @property
    def on_the_network(self) -> bool:
        return len(self.addresses) > 1

    def url_at(self, address: str) -> str:
        """The page, with the code. A browser sends nothing that follows the # to anyone."""
        return f"http://{address}:{self.port}/#{self.code}"

    @property
    def url(self) -> str:
        return self.url_at(self.addresses[0])

    def qr_code(self, address: str | None = None) -> segno.QRCode:
        return segno.make_qr(self.url_at(address or self.addresses[0]), error="m")
