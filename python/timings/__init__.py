"""Times everything that users call, on a small and a large input."""
