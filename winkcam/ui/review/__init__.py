"""The review of a dispute: the accused's face, building to the verdict."""
