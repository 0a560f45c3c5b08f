"""One module for each command or group. Each is a thin wrapper over a use case."""
