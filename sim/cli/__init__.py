"""The ubongo command: arguments in, text or JSON out."""
