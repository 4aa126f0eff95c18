"""What answers: the built-in systems, plug-ins, backoff and abstention."""
