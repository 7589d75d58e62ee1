"""From frames to evidence: faces are tracked and read, readings become signals and watched spans."""
