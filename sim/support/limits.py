"""The largest input that is accepted. docs/reference.md states the same figures."""

BOARD_SQUARES = 400
BOARD_SPAN = 400  # squares across, in either direction
BOX_BOARDS = 2_000
PIECE_CUBES = 64
SET_PIECES = 64
SCENE_PIECES = 500
COORDINATE = 10_000.0  # cubes from the origin
FRICTION = 100.0
BEVEL = 0.25  # cubes
DENSITY = (0.001, 1000.0)  # g/cm³
CUBE_MM = (1.0, 1000.0)
NAME_LETTERS = 100
BOARD_FILE_BYTES = 1_000_000
BOARD_FILE_LINES = 20_000
SHEET_CELLS = 2_000_000
FILE_BYTES = 3_000_000
