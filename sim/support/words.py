"""English phrases that the terminal, the pictures and the reports share."""


def counted(number: float, noun: str) -> str:
    """Such as `1 cube` or `12.25 cubes`."""
    shown = f"{round(number, 2):g}"
    if shown == "1":
        return f"1 {noun}"
    return f"{shown} {noun}s"
