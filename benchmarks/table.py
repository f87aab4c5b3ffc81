"""Prints a benchmark's results as a Markdown table, a row at a time."""


def print_header(*headings: str) -> None:
    """Start a table whose first column is text, and whose other columns are numbers."""
    print_row(*headings)
    print("|---|" + "--:|" * (len(headings) - 1))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def format_milliseconds(seconds: float) -> str:
    """Format `seconds` in milliseconds, with three significant digits below 100 ms."""
    milliseconds = 1000 * seconds
    return f"{milliseconds:,.0f} ms" if milliseconds >= 100 else f"{milliseconds:.3g} ms"
