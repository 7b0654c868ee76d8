"""Ways to look at what was learned."""
