"""The meshes and the look of everything on the table."""
