"""What the model answer needs in place of `scanf` and `printf`."""

from typing import Protocol

NOT_A_NUMBER = -1  # Stands for an answer such as "abc". No question accepts it.


class Console(Protocol):
    """A terminal is one kind of console. The pages and the checker have their own."""

    def ask(self, prompt: str) -> int:
        """Print a prompt and a space, and return the number that is typed, or `NOT_A_NUMBER`."""

    def say(self, line: str) -> None:
        """Print a line."""

    def show_card(self, num: int, card: int) -> None:
        """Put a card at place `num` of the hand, if this console has pictures."""
