"""The files that jobs exchange, and how laws and families are rebuilt from them."""
