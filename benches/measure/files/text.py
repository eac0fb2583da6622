"""Prints a file's text as a reader that shares no code with backlog-mcp sees it.

Needs python-docx, python-pptx, openpyxl and Poppler's pdftotext.
"""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.blkcntnr import BlockItemContainer
from docx.document import Document
from docx.table import Table
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape


def blocks(container: Document | BlockItemContainer) -> Iterator[str]:
    for block in container.iter_inner_content():
        if isinstance(block, Table):
            for row in block.rows:
                for cell in row.cells:
                    yield from blocks(cell)
        else:
            yield block.text


def word(path: str) -> Iterator[str]:
    document = docx.Document(path)
    yield from blocks(document)
    yield from (comment.text for comment in document.comments)


def shapes(group: Iterable[BaseShape]) -> Iterator[str]:
    for shape in group:
        if isinstance(shape, GroupShape):
            yield from shapes(shape.shapes)
        elif isinstance(shape, Shape):
            yield shape.text
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            yield from (cell.text for cell in shape.table.iter_cells())


def slides(path: str) -> Iterator[str]:
    for slide in pptx.Presentation(path).slides:
        yield from shapes(slide.shapes)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            yield notes.text


def workbook(path: str) -> Iterator[str]:
    """Texts and comments. openpyxl does not format numbers, so they cannot be compared."""
    for sheet in openpyxl.load_workbook(path, data_only=True).worksheets:
        for row in sheet.iter_rows():
            yield from (cell.value for cell in row if isinstance(cell.value, str))
            yield from (cell.comment.text for cell in row if cell.comment)


def pdf(path: str) -> Iterator[str]:
    yield subprocess.check_output(["pdftotext", "-enc", "UTF-8", path, "-"], encoding="utf-8")


if __name__ == "__main__":
    readers = {".docx": word, ".pptx": slides, ".xlsx": workbook, ".pdf": pdf}
    file = Path(sys.argv[1]).resolve()
    print("\n".join(readers[file.suffix.lower()](str(file))))
