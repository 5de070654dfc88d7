"""Every tolerance of collision, statics and the judge, each with its unit and its reason.

Lengths are in cubes. An acceleration is level and in units of g; on a tilted table it is the
tangent of the tilt. `TOUCH`, which files are checked against too, is in `sim.parts.boxes`.
"""

import math

# Rounding

ROUNDING = 1e-9
"""What floating-point arithmetic can add to a length, a share or a part of a unit vector."""

NEGLIGIBLE = 1e-12
"""A product of two small lengths, or a divisor, below this is zero."""

DIGITS = 9
"""Decimals that a scene file keeps. Points that agree in all of them are one point."""

HEIGHT_DIGITS = 6
"""Decimals of a reported height. Faces at heights that agree in all of them make one patch."""

# Contacts

BARE_EDGE_AREA = 1e-6
"""Square cubes. Faces that share less meet only along an edge, which real pieces cannot stand on."""

SHORTEST_EDGE = 1e-6
"""A shorter side of a patch is a doubled corner, and has no direction of its own."""

SKIN = 0.004
"""Bullet leaves a face this far from flat on what it lies on, so all that is this near touches."""

LEVEL_NORMAL = 1e-6
"""A unit vector whose upward part is smaller is level."""

# Moving a held piece

GRAZE = 0.01
"""A piece slips past what it overlaps by less, as real pieces with a hair of play do."""

EASED = GRAZE / 10
"""The overlap left when a piece is eased out of its neighbours: well clear of what would stop it."""

MOST_EASING, MOST_NUDGES = 0.5, 6
"""A piece that must be eased further than this, or more often, does not fit there."""

UNTANGLED_SHARE = 0.9
"""Of TOUCH. Pieces are parted to this overlap, so that rounding in a file cannot get them refused."""

MISSES_SEAT = 0.25
"""A piece that comes to lie this much higher or lower than it was aimed has missed its seat."""

# Balance

MARGINAL_DEG = 0.1
"""A tower with less tilt to spare is marginal: no real table is as level as that."""

MARGINAL = math.tan(math.radians(MARGINAL_DEG))
"""The same as an acceleration."""

SLIPPERY = 0.02
"""A friction too small for pieces to grip one another, with which an ordinary tower still stands."""

SLIPPERY_SHARE = 0.5
"""An ordinary tower that is so slippery bears its own tilt, or slides first. One that grips bears next
to nothing. The line between them is drawn at this share of the former."""

ON_THE_EDGE = 1e-7
"""A centre of mass this little outside its patch is on the edge, where classical stacks have theirs."""

BALANCED = 1e-7
"""Of a piece's weight. A tower that needs less help than this balances; HiGHS is no more exact."""

EXACT = 2e-5
"""Of g, about 0.001°. The critical tilt is found to within this."""

CONE_ERROR = EXACT / 4
"""Of g. Rays are added to the friction cones until they could gain no more than this."""

RAY_GAIN = 2e-7
"""The least reduced cost for which a ray is worth adding: twice the solver's own dual tolerance."""

ROUND_RIM = 1.25e-3
"""A share. Where everything slides, the bearable region is a disc, which 64 directions prove to this."""

NEARLY_SLIDING = 0.9
"""Of the friction. From there on, the rim of the bearable region may be round."""

STILL_SHARE = 1e-5
"""In a collapse, a piece or contact that is slower than this share of the fastest stays where it is."""

SLIDING_SHARE = 0.2
"""A contact slides, rather than tips, when its loaded corners have this share of its greatest speed."""

FRICTION_PRECISION = 2e-4
"""The least friction is found to within this, or this share of it above 1. It is shown to 3 decimals."""

SHARED_LOAD = 1e-7
"""Of a piece's weight. Sharing a load among supports ends when no more than this is out of balance."""

UNSHARED_LOAD = 0.01
"""Of a piece's weight. Forces that are further out of balance would mislead, and are an error."""

SMALLEST_STEP = 1e-14
"""A step of Newton's method that is shorter changes no digit."""

# The compiled simplex method

PERTURBATION = 1e-8
"""Of a piece's weight. Each row is shifted by about this, so that no pivots tie and none can cycle."""

SMALLEST_PIVOT = 1e-9
"""A smaller entry is rounding, and dividing by it would ruin the inverse."""

DRIFT = 1e-6
"""Of a piece's weight. Forces that are further out of balance are not believed, and HiGHS is asked."""

CLEARLY_UNBALANCED = 1e-4
"""Of a piece's weight. A tower that needs less help than this is a close case, and HiGHS is asked."""

# The judge and its advice

FILLS_WITHIN = 0.2
"""Between the middles of a cube and of the square that it fills. A hand is not exact (ruling 4)."""

CARRIES = 0.3
"""The upward part of a normal from which a touch counts as resting on, and not as leaning against."""

SLIDE_PRECISION = 0.001
"""A saving slide is shortened to within this. It is shown to 3 decimals."""

SLIDE_ANGLE = 0.01
"""Radians. Turning a saving slide by less shortens it by less than can be shown."""

SLIDE_TIE = 0.005
"""Saving slides that differ by less are equally good, since no hand could tell them apart."""
