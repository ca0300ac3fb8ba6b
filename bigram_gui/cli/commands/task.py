"""bigram task"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bigram_gui.cli.options.output import add_output_options
from bigram_gui.cli.options.project import add_project_options, load_project, open_saved
from bigram_gui.cli.options.saving import Saving
from bigram_gui.cli.terminal import note
from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.reading import open_source
from bigram_gui.project.task import checked, with_task

ABOUT = "print the teacher's task in saved work, or with --file put one there"


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser, json=False)
    parser.add_argument("--file", type=Path, metavar="FILE", help="the task, in Markdown")
    add_output_options(parser, "with --file: save the work here")


def main(args: Namespace) -> None:
    if args.file and args.output:
        saving = Saving(args)
        try:
            text = checked(open_source(args.file).data.decode("utf-8-sig"))
        except UnicodeError as error:
            raise BigramError(f"{args.file.name} is not UTF-8 text. Save it as that.") from error
        project = load_project(args)
        is_in_place = args.open and args.open.resolve() == args.output.resolve()
        if is_in_place and project.task not in ("", text) and not args.replace:
            raise BigramError(f"{args.open} has another task. Give --replace to drop it.")
        saving.save(with_task(project, text))
    elif args.file or args.output or not args.open:
        raise BigramError("Give --open to print a task, or --file and -o to save work with one.")
    elif task := open_saved(args).task:
        print(task)
    else:
        note(f"{args.open.name} holds no task.")
