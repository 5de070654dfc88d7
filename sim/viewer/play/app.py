"""An evening of games in one window: which screen follows which."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from sim.game.kinds import new_game
from sim.game.rules import Game
from sim.game.setup import Kind
from sim.viewer.play import guide
from sim.viewer.play.choices import Memory
from sim.viewer.play.junior import JuniorRound
from sim.viewer.play.menu import Menu
from sim.viewer.play.mini import MiniRound
from sim.viewer.play.sitting import Sitting
from sim.viewer.play.sounds import Speaker
from sim.viewer.play.winners import Winners
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.window import Screen, Window


def _fresh_seed() -> int:
    return secrets.randbits(31)


class Evening:
    """`seeds` shuffles each new game."""

    def __init__(self, window: Window, seeds: Callable[[], int] = _fresh_seed) -> None:
        self.window, self.seeds = window, seeds
        self.memory, self.speaker = Memory(), Speaker()
        self.choices = self.memory.choices
        self.first_path: Path | None = None  # where the user wants the next game saved

    def sound(self, name: str) -> None:
        if not self.choices.muted:
            self.speaker.play(name)

    def mute(self) -> None:
        self.choices.muted = not self.choices.muted
        self.memory.keep()

    def show(self, screen: Screen) -> None:
        self.window.show(screen)
        self.window.notify("", 0)
        screen.update(0)

    def menu(self, kind: Kind | None = None) -> None:
        self.window.worker.stop()  # a simulated player may be deep in a turn that nobody will see
        self.show(Menu(self, kind or self.choices.kind))
        if trouble := self.memory.trouble:
            self.memory.trouble = ""
            self.window.ask(Dialog("About your choices", trouble, width=700))

    def start(self) -> None:
        """The chosen game, after a practice round for someone who has never had one."""
        game = new_game(self.choices.setup(self.seeds()))
        people = any(seat.bot is None for seat in game.setup.seats)
        if people and guide.lesson_of(game.setup.kind) not in self.choices.practised:
            self.practise(partial(self.play, game))
        else:
            self.play(game)

    def practise(self, then: Callable[[], object]) -> None:
        def afterwards() -> None:
            self.choices.practised = sorted({*self.choices.practised, guide.lesson_of(self.choices.kind)})
            self.memory.keep()
            then()

        self.go_on(Sitting(guide.practice_game(self.choices.setup(0)), after_practice=afterwards))

    def play(self, game: Game, path: Path | None = None) -> None:
        sitting = Sitting(game, path or self.first_path, number=len(game.finished_rounds))
        self.first_path = None
        self.go_on(sitting)
        self.save(sitting)

    def play_again(self, game: Game) -> None:
        self.play(new_game(msgspec.structs.replace(game.setup, seed=self.seeds())))

    def watch(self, game: Game) -> None:
        self.go_on(Sitting(game, watching=True))

    def go_on(self, sitting: Sitting) -> None:
        """To the next round, or after the last one to the winners."""
        if sitting.number and sitting.last_round:
            sitting.after_practice() if sitting.after_practice else self.show(Winners(self, sitting))
            return
        if not (sitting.watching or sitting.game.in_round):
            sitting.game.deal()
        self.show_round(sitting, sitting.number + 1)

    def show_round(self, sitting: Sitting, number: int) -> None:
        sitting.number = number
        self.show((MiniRound if sitting.mini else JuniorRound)(self, sitting))

    def save(self, sitting: Sitting) -> None:
        """A failure is told once. The game goes on, and each round tries again."""
        told = sitting.unsaved
        sitting.save()
        if sitting.unsaved and not told:
            self.window.ask(
                Dialog("The game is not saved", f"{sitting.unsaved}\nYou can play on.", width=700)
            )

    def may_leave(self, sitting: Sitting, leave: Callable[[], object]) -> bool:
        """Whether nothing would be lost. Otherwise it asks, and calls `leave` if the player insists."""
        if sitting.unsaved:
            sitting.save()
        if sitting.unsaved:
            answers = Answer("Stay", None, "primary"), Answer("Leave anyway", leave, "danger")
            self.window.ask(Dialog("The game is not saved", sitting.unsaved, answers, width=700))
        return not sitting.unsaved

    def leave_for(self, sitting: Sitting, leave: Callable[[], object]) -> None:
        if self.may_leave(sitting, leave):
            leave()
