"""One module a command. Each loads its numerical libraries only when it runs."""
