"""Making a shared task of one's own: a public part that tells no test label, and a private key."""
