"""The command line. It only parses and prints; each command imports the library when it runs."""

import atexit
import gc
import logging
import sys
from typing import Any

import click

from senseval.cli import analyse, evaluate, files, models, resources, study
from senseval.reports.cells import plain
from senseval.runs.command import command_line
from senseval.tasks.util.errors import SensevalError, UsageError, log
from senseval.tasks.util.files import rarely_collect
from senseval.version import __version__


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = {logging.WARNING: "note: ", logging.ERROR: "error: "}.get(record.levelno, "")
        click.echo(prefix + plain(record.getMessage()), err=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["words"] = list(args)
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            _refuse_repeats(command, click.Context(command, ctx, name), rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        handler, level, running = _ToStandardError(), log.level, command_line.set(ctx.meta["words"])
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (SensevalError, OSError, MemoryError) as error:
            log.error("%s", _describe(error))
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except KeyboardInterrupt:
            log.error("interrupted")
            ctx.exit(130)
        finally:
            log.removeHandler(handler)
            log.setLevel(level)
            command_line.reset(running)


def _refuse_repeats(command: click.Command, context: click.Context, words: list[str]) -> None:
    """Of an option that is given twice, click would keep the last value, and drop the first in silence."""
    _, _, given = command.make_parser(context).parse_args(list(words))
    for option in given:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag) and given.count(option) > 1:
            raise click.UsageError(f"{option.opts[-1]} takes one value, and is given more than once", context)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'a file'} could not be read or written: {error.strerror or error}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__)
def senseval() -> None:
    """Evaluate word sense disambiguation systems. Try `senseval run demo`."""


for _command in (
    evaluate.run,
    evaluate.score,
    evaluate.compare,
    evaluate.table,
    models.train,
    models.tag,
    analyse.reproduce,
    analyse.report,
    analyse.explain,
    analyse.agreement,
    study.sweep,
    study.curve,
    study.ablate,
    files.check,
    files.release,
    files.convert,
    files.pseudowords,
    resources.list_,
    resources.cite,
    resources.data,
):
    senseval.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    if hasattr(sys.stdout, "reconfigure") and not sys.stdout.isatty():
        # Redirected output is a file for other programs, and Windows would write it in its code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    rarely_collect()
    atexit.register(_skip_last_collection)
    senseval(prog_name="senseval")


def _skip_last_collection() -> None:
    """Collecting at exit takes a tenth of a short command. PyTorch needs it, or its Triton warns of leaks."""
    if "torch" not in sys.modules:
        gc.freeze()
