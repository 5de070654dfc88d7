"""OpenGL: the display, the camera and the 3-D stage."""
