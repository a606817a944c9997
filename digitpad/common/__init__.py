"""What every layer shares: array types, errors, progress, threads, validation and wording."""
