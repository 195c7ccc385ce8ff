"""`tenk doctor`: what is wrong with this table, and what to do about it."""

import sys
import time
from pathlib import Path

import click

from firmware.cli.options import PATH, json_option, print_json, settings_option, state_option
from firmware.doctor import PARTS, CheckResult, Examination, Finding, save_bundle
from firmware.errors import InputError

_MARKS = {
    CheckResult.OK: ("ok", "green"),
    CheckResult.WARNING: ("warn", "yellow"),
    CheckResult.FAILED: ("FAIL", "red"),
    CheckResult.SKIPPED: ("skip", None),
}
_INDENT = " " * 18


class _Terminal:
    def tell(self, text: str) -> None:
        click.echo(_INDENT + text, err=True)

    def confirms(self, question: str) -> bool:
        try:
            return click.confirm(_INDENT + question, default=None, err=True)
        except click.Abort:
            raise SystemExit(130) from None  # an Abort would count as a broken check


@click.command()
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="Check only this part.")
@click.option(
    "--ask/--no-ask",
    default=None,
    help="Ask for a look at the display and a press of each button. Default: in a terminal.",
)
@click.option(
    "--bundle",
    type=PATH,
    is_flag=False,
    flag_value=".",
    metavar="[FILE|DIR]",
    help="Also save the findings, settings, log and doubted pictures as a zip, for a bug report.",
)
@settings_option
@state_option
@json_option
def command(
    only: tuple[str, ...],
    ask: bool | None,
    bundle: Path | None,
    settings_path: Path | None,
    state: Path | None,
    as_json: bool,
) -> None:
    """Check each part of the table, and say how to mend it.

    A running table lends its devices meanwhile, and then goes on with its game. The exit status
    is 1 if a check fails; with --bundle, only if the bundle cannot be saved.
    """
    if bundle and bundle.is_dir():
        bundle /= time.strftime("tenk-bundle-%Y%m%d-%H%M%S.zip")
    if bundle and bundle.exists():
        raise InputError(f"{bundle} exists already")
    if ask is None:
        ask = sys.stdin.isatty() and sys.stderr.isatty() and not (as_json or bundle)

    examination = Examination(settings_path, state, _Terminal() if ask else None)
    report, failures = [], []
    for part, finding in examination.findings(only or PARTS):
        report.append(_lines(part, finding))
        if finding.outcome == CheckResult.FAILED and part not in failures:
            failures.append(part)
        if as_json:
            print_json({"part": part, **vars(finding)})
        else:
            click.echo(report[-1])
    if not as_json:
        verdict = f"Failed: {', '.join(failures)}. Mend the first, and run this again."
        click.echo("\n" + (verdict if failures else "No check failed."))

    if bundle:
        names = save_bundle(bundle, examination, click.unstyle("\n".join(report)))
        if as_json:
            print_json({"bundle": str(bundle), "files": names})
        else:
            click.echo(f"Saved {bundle}. Look through it before you share it: {', '.join(names)}")
    elif failures:
        raise click.exceptions.Exit(1)


def _lines(part: str, finding: Finding) -> str:
    mark, colour = _MARKS[finding.outcome]
    line = f"{click.style(f'{mark:<4}', fg=colour)}  {part:<12}{finding.text}"
    return f"{line}\n{_INDENT}-> {finding.remedy}" if finding.remedy else line
