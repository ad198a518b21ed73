"""Private: what estimators share. docs/architecture.md follows one fit through it."""
