"""Back-propagation, and the ways to follow its gradient."""
