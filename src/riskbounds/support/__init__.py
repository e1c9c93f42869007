"""What any part may need and none is about: options, files, seeds, threads, progress and users' code."""
