"""What every screen is built from: the theme, the art, and shared widgets."""
