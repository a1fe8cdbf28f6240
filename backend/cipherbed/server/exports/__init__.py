"""Pictures of comparisons. Builders draw them, so that the API is never busy with one."""
