"""Pictures of a step's working. `wording.py` describes each once, and the other files draw it."""
