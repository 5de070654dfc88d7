"""How a judged scene is printed, for people and for scripts."""

from typing import Any

from rich.table import Table
from rich.text import Text

from sim.cli.output import say
from sim.cli.storeys import storeys
from sim.parts.scene import Scene
from sim.tower.verdict import describe
from sim.tower.verdict.judge import Judgement


def judgement_record(judgement: Judgement) -> dict[str, Any]:
    return {key: getattr(judgement, key) for key in ("base_ok", "empty", "outside", "height", "gems")}


def show_judgement(title: str, scene: Scene, judgement: Judgement, **more: str) -> None:
    """The plans of the storeys, then base, height, gems and `more`, each under its name."""
    say(title, style="bold")
    if scene.note:
        say(scene.note, style="dim")
    say(storeys(scene, judgement.empty, judgement.outside))
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    colour = {True: "green", False: "red", None: ""}[judgement.base_ok]
    facts.add_row("Area" if scene.edition.flat else "Base", Text(describe.base(judgement), colour))
    if not scene.edition.flat:
        facts.add_row("Height", describe.length(scene, judgement.height))
        facts.add_row("Gems", Text.assemble(str(judgement.gems), (" ◆" * judgement.gems, "cyan")))
    if edges := describe.sharpness(scene):
        facts.add_row("Edges", edges)
    for name, text in more.items():
        facts.add_row(name.capitalize(), Text(text))
    say()
    say(facts)
    say()
