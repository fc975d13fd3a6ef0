"""The pages that belong to no game, and what the pages of both games share."""
