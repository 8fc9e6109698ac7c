"""Pictures of the engine's records: sentences, HTML, figures and the player."""
