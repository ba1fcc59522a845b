"""What the planner knows about single-page apps."""
