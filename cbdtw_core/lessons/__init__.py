"""One folder a lesson: its arithmetic, its models, its figures and its questions."""
