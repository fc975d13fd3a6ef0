"""Turns games into just what the player may see, in words and pictures."""
