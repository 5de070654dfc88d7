"""What the public calls add for people at a prompt: forgiving arguments, pictures and progress."""
