"""Makes the Portuguese edition from the English one, and finds where the two have come apart."""
