"""The start screen, and the screens and dialogs that it leads to."""
