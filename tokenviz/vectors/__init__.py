"""What ids are for: embeddings, from a toy model and from a real one."""
