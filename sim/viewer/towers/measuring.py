"""After "Stop!": the giraffe walks from tower to tower, and a level line climbs to the top of each."""

from typing import Literal

import numpy as np

from sim.draw.models.look import INK
from sim.game.stars import stars_at_height
from sim.parts.polycube import Floats
from sim.room.words import fault_of, height_text, prizes_text
from sim.support.language import _, decimal
from sim.tower.verdict.judge import Judgement
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.round import RoundScreen
from sim.viewer.towers.tabletop import Tabletop
from sim.viewer.ui.widgets import BAD, GOOD, PAPER, WHITE, Ui

_CLIMB, _PER_CUBE = 0.6, 0.09  # seconds for the line to reach the top: at least, and more for each cube
_LOOKING = 1.8  # seconds at each result, at least
_IN_VIEW = 8.0  # cubes of height around the line. The eye is level with it, so that it looks level.
_LOWEST_EYE = 2.0  # cubes above the table


class Measuring:
    """`line` is the height of the level line at the tower of `seat`, in cubes."""

    def __init__(self, round_: RoundScreen, top: Tabletop, camera: Camera) -> None:
        self.round, self.top, self.camera = round_, top, camera
        self._left = list(top.row)
        self._next()

    def _next(self) -> None:
        self.seat, self.line, self._seconds = self._left.pop(), 0.0, 0.0
        self.doing: Literal["walk", "climb", "result"] = "walk"
        self.top.walker.goal = self.top.stop_for(self.seat)

    @property
    def judgement(self) -> Judgement:
        return self.top.pictures[self.seat].judgement

    def _prizes_at(self, height: float) -> int:
        solo = self.round.view.solo
        if solo and height:
            return min(stars_at_height(solo.lines, height), solo.stars)
        return min(self.round.scale.gems(height), self.judgement.gems) if height else 0

    def update(self, seconds: float) -> bool:
        """Says whether the last tower has been measured."""
        self._seconds += seconds
        if self.doing == "walk" and self.top.walker.there:
            self.doing, self._seconds = "climb", 0.0
        if self.doing == "climb":
            self._climb()
        elif self.doing == "result" and self._seconds > _LOOKING and not self.round.prizes.flying:
            if not self._left:
                return True
            self._next()
        return False

    def _climb(self) -> None:
        round_, judged = self.round, self.judgement
        share = min(self._seconds / (_CLIMB + _PER_CUBE * judged.height), 1.0)
        if judged.base_ok:
            gems = self._prizes_at(self.line)
            self.line = judged.height * share * share * (3 - 2 * share)
            if self._prizes_at(self.line) > gems:
                round_.shell.sound("tick")
        if share == 1 or not judged.base_ok:
            self.doing, self._seconds = "result", 0.0
            points = round_.view.playing[self.seat].points
            for _gem in range(0 if round_.view.solo else points):
                round_.prizes.send(self.seat, self.camera.project(self.top.top_of(self.seat)), wait=0.6)
            round_.shell.sound("cheer" if points else "wrong")
            self.top.feelings.feel("cheer" if points else "wince")

    def bounds(self) -> Floats:
        """For the camera: the stretch of the tower and of the giraffe's scale that the line is passing."""
        low = self.top.pictures[self.seat].extent[0] + self.top.pictures[self.seat].offset
        bottom = max(self.line, _LOWEST_EYE) - _IN_VIEW / 2
        walker = self.top.walker
        return np.array([(low[0] - 1, 0, bottom), (walker.goal + 4, walker.y, bottom + _IN_VIEW)])

    def draw(self, ui: Ui) -> None:
        if self.doing == "walk":
            return
        judged, points = self.judgement, self.round.view.playing[self.seat].points
        if judged.base_ok:
            self._draw_line(ui)
        else:
            x, y = self.camera.project(self.top.front_of(self.seat))
            hud.name_tag(ui, x, y + 20, self.seat, self.round.view.seats[self.seat])
        if self.doing != "result":
            return
        if self.round.view.solo:
            words = height_text(judged.height) if judged.base_ok else fault_of(judged)
        elif not judged.base_ok:
            words = _("No gems: {fault}").format(fault=fault_of(judged))
        elif points < judged.gems:
            words = _("{gems}, for the bag is empty").format(gems=prizes_text(points, "gem"))
        else:
            words = f"{height_text(judged.height)}: {prizes_text(points, 'gem')}!"
        colour, icon = (GOOD, self.round.prize[0]) if judged.base_ok else (BAD, "inside")
        ui.pill(ui.rect.width / 2, hud.floor_of(ui) - hud.BAR - 28, words, colour, 22, icon)

    def _draw_line(self, ui: Ui) -> None:
        """From left of the tower to the giraffe's scale, with the height and the gems at its left end."""
        picture, walker = self.top.pictures[self.seat], self.top.walker
        x, y, _top = self.top.top_of(self.seat)
        start = self.camera.project((picture.extent[0, 0] + picture.offset[0] - 0.8, y, self.line))
        end = self.camera.project((max(walker.x + 1, x), walker.y, self.line))
        ui.line(start, end, WHITE, 9)
        ui.line(start, end, "#e02a2a", 4)
        ui.disc(*end, 9, WHITE)
        ui.disc(*end, 6, "#e02a2a")
        prize, most = self.round.prize
        size = min(34.0, 200 / most)
        width = max(1.1 * size * most + 16, 150)
        tag = Rect(max(start[0] - width, hud.GAP), start[1] - 48, width, 96)
        ui.box(tag, PAPER, 18)
        ui.face(Rect(tag.x + 8, tag.y + 4, 50, 50), self.round.view.seats[self.seat].face)
        height = decimal(self.line, 1) if self.doing == "result" else str(int(self.line))
        ui.label(Rect(tag.x + 60, tag.y + 6, tag.width - 70, 46), height, 36, INK, "centre", True)
        hud.prize_row(ui, Rect(tag.x, tag.y + 56, tag.width, size), prize, self._prizes_at(self.line), most)
