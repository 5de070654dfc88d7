"""Gymnasium environments. `gymnasium.make("sim.envs:UbongoJunior-v0")` imports this and so finds them."""

try:
    from gymnasium import register
except ImportError as error:
    raise ImportError('the environments need Gymnasium. Install it with pip install ".[learn]".') from error

register("UbongoJunior-v0", "sim.envs.tower:TowerEnv", kwargs={"edition": "junior"})
register("UbongoAdult-v0", "sim.envs.tower:TowerEnv", kwargs={"edition": "adult"})
