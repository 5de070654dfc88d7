"""A simulator of Ubongo Junior 3-D and Ubongo Mini."""
