"""The commands ``select`` and ``predict``. Each is imported only when it is run."""
