"""Reading from git. Nothing here writes to the working tree, the index or any ref."""
