"""The start screen: the game, the level and the seats."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from sim.draw.models.look import INK
from sim.game.decks import LEVELS, deck
from sim.game.setup import MOST_SEATS, Kind, Seat, Setup
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.choices import COUNTS, HOURGLASSES, NAME_LETTERS, Player, cast_of
from sim.viewer.play.hints import warm_up
from sim.viewer.play.saved_games import Shelf
from sim.viewer.play.showcase import Showcase
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import ACCENT, MUTED, WHITE, Field, Spot, Style, Ui
from sim.viewer.ui.window import Screen

if TYPE_CHECKING:
    from sim.viewer.play.app import Evening

_GAMES: dict[Kind, tuple[str, str]] = {
    "junior": ("Junior", "Fill the base, then build a tall tower"),
    "family": ("Family", "The same, but adults fill two storeys"),
    "mini": ("Mini", "Be the first to fill a card with flat tiles"),
}
_TOWER_RULES = (
    "Fill the white squares of your board, then build as high as you can before the sand runs out. "
    "The giraffe measures each tower and hands out gems. The most gems after six rounds win."
)
_MINI_RULES = (
    "Cover your card’s white squares exactly. The first to finish calls “Ubongo!” and counts. Beat the "
    "count to keep your card, or else the caller takes it. The most cards after eight rounds win."
)
_LEVELS = {level: str(level) for level in LEVELS["junior"]}
_WIDTH, _HEIGHT, _ROW = 820, 650, 40


def _setter(owner: object, name: str) -> Callable[[object], None]:
    return partial(setattr, owner, name)


class Menu(Screen):
    def __init__(self, evening: "Evening", kind: Kind) -> None:
        super().__init__(evening.window)
        self.evening, self.choices, self.shelf = evening, evening.choices, Shelf(evening)
        self.fields = [Field(player.name, NAME_LETTERS) for player in self.choices.players]
        self._choose(kind)
        self.shelf.unfinished()  # asked for first, so that it does not wait for the searches to load
        self.window.worker.submit(warm_up, lambda _: None, lambda _: None)

    def _choose(self, kind: Kind) -> None:
        self.choices.kind = kind
        if kind == "mini" and len(self.fields) < 2:
            self._add()
        scene = deck("adult" if kind == "family" else kind)[4].tower
        assert scene is not None
        self.showcase = Showcase(self.window, scene.without(0) if kind == "mini" else scene)

    def _add(self) -> None:
        taken = {player.character for player in self.choices.players}
        free = [n for n in range(len(cast_of(self.choices.kind))) if n not in taken]
        self.choices.players.append(Player(character=free[0] if free else 0))
        self.fields.append(Field("", NAME_LETTERS))

    def _remove(self, seat: int) -> None:
        del self.choices.players[seat], self.fields[seat]

    def update(self, seconds: float) -> None:
        for player, field in zip(self.choices.players, self.fields, strict=True):
            # Some systems type a rare letter as two halves.
            player.name = field.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")

    def _start(self) -> None:
        self.update(0)
        self.evening.start()

    def draw(self, ui: Ui) -> None:
        card = Rect(ui.rect.width - _WIDTH - 18, (ui.rect.height - 34 - _HEIGHT) / 2, _WIDTH, _HEIGHT)
        self.showcase.draw(ui, Rect(14, 110, card.x - 28, ui.rect.height - 170))
        ui.label(Rect(0, 22, card.x, 80), "Ubongo", 62, ACCENT, "centre", True)
        ui.panel(card, radius=18)
        row = Rect(card.x + 22, card.y + 22, card.width - 44, _ROW)
        for rect, kind in zip(row._replace(height=92).columns(3, 10), _GAMES, strict=True):
            self._draw_game(ui, rect, kind)
        self._draw_level(ui, row.moved(0, 112))
        self._draw_seats(ui, row.moved(0, 174))
        if label := self.shelf.unfinished():
            ui.box(note := row._replace(y=card.bottom - 162, height=58), "#fff6d6", 12)
            ui.label(words := Rect(note.x + 14, note.y + 6, note.width - 230, 26), label.title, 15, bold=True)
            ui.label(words.moved(0, 21), label.state, 13, MUTED)
            resume = partial(self.shelf.resume, self.shelf.paths[0])
            ui.button(Rect(note.right - 208, note.y + 8, 200, 42), "Go on with this game", resume)
        else:
            rules = _MINI_RULES if self.choices.kind == "mini" else _TOWER_RULES
            ui.paragraph(row._replace(y=card.bottom - 156), rules, 15, MUTED)
        foot = row._replace(y=card.bottom - 90, height=68)
        practise, games, sound = foot._replace(width=440).inset(0, 10).columns(3)
        ui.button(practise, "How to play", partial(self.evening.practise, self.evening.menu))
        ui.button(games, "Saved games", self.shelf.ask, enabled=bool(self.shelf.paths))
        ui.button(sound, "Muted" if self.choices.muted else "♪ Sound", self.evening.mute)
        ui.button(foot._replace(x=foot.right - 300, width=300), "Play", self._start, "primary", size=28)
        ui.help_bar([("Enter", "play"), ("Click a name", "type your own")])

    def _draw_game(self, ui: Ui, rect: Rect, kind: Kind) -> None:
        (title, text), chosen = _GAMES[kind], kind == self.choices.kind
        over = ui.spot(Spot(title, rect, partial(self._choose, kind)))
        ui.box(rect, ACCENT if chosen else "#e0d8c3" if over else "#efeadd", 12)
        ui.label(rect._replace(height=48), title, 23, WHITE if chosen else INK, "centre", True)
        ui.paragraph(rect.inset(34, 0).moved(0, 43), text, 14, "#dcefe9" if chosen else MUTED, "centre")

    def _draw_level(self, ui: Ui, row: Rect) -> None:
        choices, (left, right) = self.choices, row.columns(2, 30)

        def captioned(rect: Rect, text: str) -> Rect:
            ui.label(rect, text, 16, bold=True)
            taken = ui.width_of(text, 16, True) + 14
            return rect._replace(x=rect.x + taken, width=rect.width - taken)

        if choices.kind == "mini":
            sides = {"A": "A: easier", "B": "B: harder"}
            ui.choice(captioned(left, "Side"), sides, str(choices.side), self._choose_side)
            count = (
                Setup("mini", (Seat("1"), Seat("2")), level=choices.side, count=choices.count)
                .completed()
                .count
            )
            rect = captioned(right, "Count after “Ubongo!”")
            _stepper(ui, rect, "Count", count or 0, COUNTS, _setter(choices, "count"))
            return
        rect = captioned(left, "Children’s level" if choices.kind == "family" else "Level")
        ui.choice(rect, _LEVELS, choices.level, _setter(choices, "level"), name="Level")
        if choices.kind == "family":
            rect = captioned(right, "Adults’ level")
            ui.choice(rect, _LEVELS, choices.adult_level, _setter(choices, "adult_level"), name="Adults")
        else:
            ui.label(right, "1 has the easiest boards, 4 the hardest.", 14, MUTED)

    def _choose_side(self, side: str) -> None:
        self.choices.side = "A" if side == "A" else "B"

    def _draw_seats(self, ui: Ui, head: Rect) -> None:
        kind, players, mini = self.choices.kind, self.choices.players, self.choices.kind == "mini"
        spans = ((24, 176), (208, 172), (390, 132), (532, 76), (612, 122), (742, 34))
        name, who, clock, easy, age, remove = (head._replace(x=head.x + x, width=width) for x, width in spans)
        titles = (
            "Name",
            "Played by",
            "Handicap" if mini else "Hourglass",
            "Easy mode",
            "Age" * (kind == "family"),
        )
        for rect, title in zip((name, who, clock, easy, age), titles, strict=True):
            ui.label(rect._replace(height=26), title, 13, MUTED)
        for seat, (player, usual) in enumerate(zip(players, self.choices.names(), strict=True)):
            down, number, character = 28 + 52 * seat, seat + 1, player.plays_as(kind)
            ui.disc(head.x + 8, head.middle[1] + down, 8, hud.SEAT_COLOURS[seat])
            ui.field(name.moved(0, down), self.fields[seat], f"Name {number}", usual)
            caption = f"Computer: {character.name}" if character else "A person"
            ask = partial(self._ask_who, player)
            ui.button(who.moved(0, down), f"{caption} ▾", ask, size=14, name=f"Who {number}")
            if mini:
                rect, switch = clock.moved(0, down), _setter(player, "handicap")
                tip = "For a strong player: play without I3, the short straight tile"
                ui.toggle(rect, "No I3", player.handicap, switch, tip=tip, name=f"Handicap {number}")
            else:
                change = _setter(player, "hourglass")
                _stepper(
                    ui, clock.moved(0, down), f"Hourglass {number}", player.hourglass, HOURGLASSES, change
                )
            if character is None:
                flag, tip = "easy_in_mini" if mini else "easy", "Pieces turn by themselves to fit"
                rect, on = easy.moved(0, down), getattr(player, flag)
                ui.toggle(rect, "", on, _setter(player, flag), tip=tip, name=f"Easy {number}")
            if kind == "family":
                ages, change = {False: "Child", True: "Adult"}, _setter(player, "adult")
                ui.choice(age.moved(0, down), ages, player.adult, change, size=14, name=f"Age {number}")
            if len(players) > 1 + mini:
                drop = partial(self._remove, seat)
                ui.button(remove.moved(0, down), "✕", drop, tip="Remove this player", name=f"Remove {number}")
        if len(players) < MOST_SEATS:
            ui.button(name.moved(0, 28 + 52 * len(players)), "+ Add a player", self._add)

    def _ask_who(self, player: Player) -> None:
        kind = self.choices.kind
        options: list[tuple[int | None, str, str]] = [(None, "A person", "People take turns at this screen.")]
        for n, character in enumerate(cast_of(kind)):
            does = character.racing if kind == "mini" else character.building
            options.append((n, character.name, f"The computer. It {does}."))

        def choose(character: int | None) -> None:
            player.character, self.window.dialog = character, None

        def body(ui: Ui, room: Rect) -> None:
            for n, (character, title, text) in enumerate(options):
                row = Rect(room.x, room.y + 54 * n, 150, 46)
                style: Style = "primary" if character == player.character else "plain"
                ui.button(row, title, partial(choose, character), style, size=17)
                ui.label(row._replace(x=row.right + 16, width=room.width - 166), text, 15)

        height = 54 * len(options)
        self.window.ask(Dialog("Who plays here?", "", [Answer("Close")], None, body, height, 720))

    def key(self, name: str) -> None:
        actions = {"enter": self._start, "m": self.evening.mute, "ctrl+q": self.window.request_close}
        if name in actions:
            actions[name]()

    def leave(self) -> None:
        self.shelf.close()
        self.evening.memory.keep()


def _stepper(
    ui: Ui, rect: Rect, name: str, seconds: int, steps: Sequence[int], change: Callable[[int], object]
) -> None:
    less = max((step for step in steps if step < seconds), default=seconds)
    more = min((step for step in steps if step > seconds), default=seconds)
    for x, sign, step in ((rect.x, "−", less), (rect.right - 34, "+", more)):
        button = rect._replace(x=x, width=34)
        ui.button(
            button, sign, partial(change, step), enabled=step != seconds, size=18, name=f"{name} {sign}"
        )
    ui.label(rect, f"{seconds} s", 16, INK, "centre", True)
