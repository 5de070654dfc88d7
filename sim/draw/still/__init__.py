"""Pictures drawn on the CPU, which need no display."""
