"""How scenes, boards and results look in a notebook: a picture, a small table, or both side by side."""

import base64
from dataclasses import replace
from html import escape

from sim.game.puzzles import Puzzle
from sim.game.rules import Game
from sim.library import study_results as study_results  # it registers its own
from sim.library.markup import FINE, beside, facts_html, image_html, rows_html
from sim.library.markup import html_of as html_of
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece, PieceSet
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.search.hint import Hint
from sim.search.tallest import Tallest
from sim.study.frontier import Frontier
from sim.study.lab import Lab
from sim.support.words import counted
from sim.tower.dynamics.settle import Settled
from sim.tower.verdict import describe
from sim.tower.verdict.check import Check
from sim.tower.verdict.judge import Judgement

_PICTURE, _PORTRAIT = (340, 400), 110  # pixels on the page
_SQUARE_PIXELS, _WIDEST_BOARD = 28, 420


def _picture(scene: Scene) -> str:
    from sim.draw.still.picture import picture

    width, height = _PICTURE
    image = picture(scene, (FINE * width, FINE * height))
    return image_html(image, f"A scene of {counted(len(scene.pieces), 'piece')}")


def _portrait(placed: Placed) -> str:
    from sim.draw.models.look import piece_item
    from sim.draw.still.camera import FROM_THE_SIDE, Camera
    from sim.draw.still.raster import paint

    item = piece_item(placed)
    camera = Camera.framing(item.vertices, FROM_THE_SIDE, (FINE * _PORTRAIT,) * 2, (12, 12, 12, 12))
    camera = replace(camera, zoom=min(camera.zoom, FINE * _SQUARE_PIXELS))  # so that small pieces look small
    return image_html(paint([item], camera, ("#ffffff", "#ffffff")), placed.name or "A piece")


@html_of.register
def _scene(scene: Scene) -> str:
    return _picture(scene) + (f"<p>{escape(scene.note)}</p>" if scene.note else "")


@html_of.register
def _board(board: Board) -> str:
    side = min(_SQUARE_PIXELS, _WIDEST_BOARD / max(board.width, board.depth))
    squares = "".join(
        f'<rect x="{x}" y="{board.depth - 1 - y}" width="1" height="1"/>' for x, y in sorted(board.squares)
    )
    width, depth = board.width + 0.5, board.depth + 0.5
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.25 -0.25 {width} {depth}">'
        f'<rect x="-0.25" y="-0.25" width="{width}" height="{depth}" rx="0.2" fill="#3f8f4f"/>'
        f'<g fill="#fffbea" stroke="#3f8f4f" stroke-width="0.06">{squares}</g></svg>'
    )
    data = base64.b64encode(svg.encode()).decode()  # as an image, which every notebook lets through
    return f'<img src="data:image/svg+xml;base64,{data}" width="{side * width:.0f}" alt="The board {board}">'


@html_of.register
def _piece(piece: Piece) -> str:
    lowest = min(piece.shape.orientations, key=lambda stance: stance.size[2])
    return _portrait(Placed.lying(piece, lowest, (0, 0, 0))) + f"<br>{escape(piece.name or '')}"


@html_of.register
def _pieces(pieces: PieceSet) -> str:
    return beside(*map(_piece, pieces))


@html_of.register
def _placed(placed: Placed) -> str:
    facts: dict[str, object] = {
        "piece": placed.name,
        "position": ", ".join(f"{value:z.3f}" for value in placed.position),
        "yaw": f"{placed.lie.yaw:z.1f}°",
        "lean": None if placed.level else f"{placed.lie.lean:.1f}°",
    }
    return beside(_portrait(placed), facts_html(facts))


@html_of.register
def _giraffe(giraffe: Giraffe) -> str:
    return rows_html(
        ["gems", "from a height of"], ((n, counted(line, "cube")) for n, line in enumerate(giraffe.lines, 1))
    )


@html_of.register
def _puzzle(puzzle: Puzzle) -> str:
    facts: dict[str, object] = {
        "id": puzzle.id,
        "edition": puzzle.edition,
        "level": puzzle.level,
        "best tower known": None if puzzle.best_height is None else counted(puzzle.best_height, "cube"),
    }
    return beside(_board(puzzle.board), facts_html(facts))


def _judged(scene: Scene, judgement: Judgement) -> dict[str, object]:
    return {
        "base": None if judgement.base_ok is None else describe.base(judgement),
        "height": describe.length(scene, judgement.height),
        "gems": judgement.gems,
    }


@html_of.register
def _check(result: Check) -> str:
    facts = {"verdict": result.verdict, **_judged(result.scene, result)}
    return beside(_picture(result.scene), facts_html(facts | {"balance": " ".join(describe.balance(result))}))


@html_of.register
def _settled(result: Settled) -> str:
    facts: dict[str, object] = {
        "stood": "yes" if result.stood else "no",
        "moved": describe.names(result.scene, result.moved) or None,
        "at rest": f"{'yes' if result.at_rest else 'not yet'}, after {result.seconds:.2f} s",
        "remark": result.remark or None,
    }
    return beside(_picture(result.scene), facts_html(facts | _judged(result.scene, result)))


@html_of.register
def _tallest(best: Tallest) -> str:
    facts: dict[str, object] = {
        "height": describe.length(best.scene, best.height),
        "bound for level-lying pieces": counted(best.upper_bound, "cube"),
        "tilt to spare at every step": f"{best.tilt_deg:.2f}°",
        "building order": ", ".join(map(best.scene.label, range(len(best.scene.pieces)))),
        "search": "cut short" if best.cut_short else None,
    }
    return beside(_picture(best.scene), facts_html(facts))


@html_of.register
def _hint(hint: Hint) -> str:
    return f"<p>{escape(hint.text)}</p>"


@html_of.register
def _lab(found: Lab) -> str:
    from sim.draw.reports.lab_report import story

    lines = story(found)
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return beside(_picture(found.check.scene), f"<ul>{items}</ul>")


@html_of.register
def _frontier(found: Frontier) -> str:
    rows = ((row.tower, counted(row.height, "cube"), f"{row.tilt_deg:.1f}°") for row in found.rows)
    return beside(_board(found.board), rows_html(["tower", "height", "tilt to spare at every step"], rows))


@html_of.register
def _game(game: Game) -> str:
    rounds = game.finished_rounds
    heads = ["player", *(f"round {n}" for n in range(1, len(rounds) + 1)), "total", ""]
    rows = []
    for seat, score in enumerate(game.scores):
        points = [places[seat].points for places in rounds]
        rows.append([game.setup.seats[seat].name, *points, score, "wins" if seat in game.winners else ""])
    return rows_html(heads, rows)
