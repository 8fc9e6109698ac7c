"""Trainers that record every decision, and the Run that replays them."""
