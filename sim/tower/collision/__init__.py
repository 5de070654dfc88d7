"""What touches what: contacts between pieces, and how far a held piece can move."""
