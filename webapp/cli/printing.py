"""Prints a difference on the console."""

from collections.abc import Iterator

from webapp.checker.findings import Finding, Marked


def finding_lines(finding: Finding) -> Iterator[str]:
    """Yield one difference."""
    yield f"Line {finding.line}: {finding.problem}"
    yield from _marked_lines("expected", finding.expected)
    yield from _marked_lines("yours", finding.actual)
    yield _labelled("rule", finding.rule)
    if finding.ruling:
        yield _labelled("ruling", finding.ruling)
    yield _labelled("answers", finding.answers or "(none yet)")


def _marked_lines(label: str, runs: Marked | None) -> Iterator[str]:
    """Yield a text, and under it a caret for each character that differs."""
    yield _labelled(label, "".join(text for text, _ in runs) if runs else "(nothing)")
    carets = "".join(("^" if differs else " ") * len(text) for text, differs in runs or ())
    if "^" in carets:
        yield _labelled("", carets.rstrip())


def _labelled(label: str, text: str) -> str:
    """Put a label in the margin."""
    return f"  {label + ':' if label else '':<10}{text}"
