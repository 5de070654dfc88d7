"""The window: camera, hand, screens and shaders."""
