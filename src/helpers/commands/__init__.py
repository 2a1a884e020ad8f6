"""What the subcommands of `reasonbook` do. Each is imported only when it is called."""
