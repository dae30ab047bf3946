"""Trains reask's networks on the integers that `reask prepare` writes."""
