"""Whether a tower balances, and how much it has to spare."""
