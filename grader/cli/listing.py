"""Lists of students in the terminal."""

import click


def echo_list(heading: str, lines: list[str]) -> None:
    """Print a counted list, unless it is empty."""
    from grader.reports.text import plain

    if lines:
        click.echo(f"\n{heading} ({len(lines)}):")
    for line in lines:
        click.echo(f"  - {plain(line)}")


def counted(count: int, noun: str) -> str:
    """For example, "1 student" or "2 students"."""
    return f"{count} {noun}{'s' * (count != 1)}"
