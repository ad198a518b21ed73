"""What only some estimators share."""
