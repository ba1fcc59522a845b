"""What is read from the user's checkout."""
