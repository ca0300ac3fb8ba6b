"""Write a teacher's task into saved work, or print the task that is there.

Give --file and -o to make a file to hand out. Give --open alone to read its task.
"""

from argparse import ArgumentParser, Namespace

from bigram_gui.cli.options.flags import OptionGroup
from bigram_gui.cli.options.output import add_output_options
from bigram_gui.cli.options.project import add_project_options, load_project, open_saved
from bigram_gui.cli.options.saving import Saving
from bigram_gui.cli.terminal import note
from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.reading import open_source
from bigram_gui.project.task import checked, with_task

EXAMPLE = "--file task.md --built-in towns -o homework.bigram"


def add_options(parser: ArgumentParser) -> None:
    OptionGroup(parser, "the task").file("--file", "The text of the task, in Markdown.")
    add_output_options(parser, "Save the list and the task in this .bigram file.", json=False)
    add_project_options(parser)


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
