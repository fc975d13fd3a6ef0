"""The advisor: its model answer, its saved dialogues, its odds and its pages."""
