"""What is called from a Python prompt: laws, checks and hunts, with no files and no workflow."""
