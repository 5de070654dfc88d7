"""The screen of `ubongo view`: one place, with every experiment on stability."""
