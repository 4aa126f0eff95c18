"""Running systems: jobs, where they run, backoff and the dial, and resuming."""
