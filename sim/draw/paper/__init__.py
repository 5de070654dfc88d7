"""Cut-outs and building sheets for printing."""
