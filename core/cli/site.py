"""`metabounds site`: lessons and explorers as a folder that needs no Python and no network."""

import argparse
from pathlib import Path

from ..files.documents import read_bytes
from ..support.errors import InputError, blamed_on
from ..support.wording import counted
from .flags import Commands, notice
from .progress import showing_progress


def add_commands(commands: Commands) -> None:
    summary = "Write the lessons, their sheets and an explorer for each problem as a static site."
    parser = commands.add_parser("site", help=summary, description=summary, allow_abbrev=False)
    parser.add_argument(
        "folder", metavar="FOLDER",
        help="Where to write it. An earlier site there is replaced, and other files stay.",
    )  # fmt: skip
    parser.add_argument(
        "--lesson", metavar="FILE", action="append", default=[],
        help="A lesson file, in place of the built-in lessons. It can be repeated.",
    )  # fmt: skip
    parser.set_defaults(run=_write, prints=False)


def _write(options: argparse.Namespace) -> None:
    # Imported here, so that the other commands start without Markdown and templates.
    from ..lessons.lesson import built_in_lessons, parse_lesson
    from ..site.build import site_files
    from ..site.folder import check_folder, write_site
    from ..site.pages import explorer_pages, lesson_page, named, page_names

    if not options.folder:
        raise InputError("FOLDER must not be empty. Write . for this folder.")
    folder, own = Path(options.folder).expanduser(), []
    for file in options.lesson:
        with blamed_on(file):
            own.append((Path(file).stem, parse_lesson(read_bytes(Path(file)))))
    lessons = named(own or list(built_in_lessons().items()))
    check_folder(folder, page_names(lessons))
    with showing_progress() as show:
        pages = []
        for stem, lesson in lessons.items():
            show(f"Planning {lesson.title}")
            pages.append(lesson_page(stem, lesson))
        pages += explorer_pages()
        files = site_files(pages, lambda share, stage: show(f"{share:4.0%} {stage}"))
    notice(*(text for page in pages for text in page.notices()))
    write_site(folder, files)
    size = sum(map(len, files.values())) / 1e6
    notice(
        f"Wrote {counted(len(lessons), 'lesson')} in {size:.1f} MB. Open {folder / 'index.html'}"
    )
