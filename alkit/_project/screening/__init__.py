"""What a project does differently when its task is to find the relevant records of a review."""
