"""Who sits where, and at whom each looks. Numbers only."""
