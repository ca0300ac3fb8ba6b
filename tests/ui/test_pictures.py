"""Every picture that can be exported, judged by what the exported file contains."""

import re

import numpy as np
import pytest
import resvg_py
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontInfo, QImage
from PySide6.QtWidgets import QApplication, QTabWidget

from bigram_gui.core.progress import finish
from bigram_gui.ui.charts.canvas import DOT, Curve
from bigram_gui.ui.charts.diagram import Diagram
from bigram_gui.ui.charts.grids import Grids
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.plots import Plot
from bigram_gui.ui.charts.shading import LOOKS, Shading
from bigram_gui.ui.shell.exporting import picture_export
from bigram_gui.ui.tabs.compare.cost_plot import CostPlot
from bigram_gui.ui.widgets.theme import ink
from scripts.driving import pause, settle
from tests.ui.user import click, drop, go_to, hover, press, train, until


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    shape = (image.height(), image.width(), 4)
    return np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., :3].astype(float)


def rendered(svg, width):
    """By resvg, which shares no code with Qt."""
    family = QFontInfo(QApplication.font()).family()
    png = resvg_py.svg_to_bytes(svg.decode(), width=width, dpi=96, sans_serif_family=family)
    return QImage.fromData(bytes(png))


def exported(picture, suffix):
    """As the file looks at the picture's size on screen, without the credit below it."""
    if suffix == ".png":
        smooth = Qt.TransformationMode.SmoothTransformation
        image = picture.image("A list").scaledToWidth(picture.width(), smooth)
    else:
        image = rendered(picture.svg("A list"), picture.width())
    return image.copy(picture.rect())


def ink_by_region(image):
    """How far each of 8 × 8 regions is from white, leaving out the title and the border."""
    darkness = (255 - pixels(image)[26:-4, 4:-4]).mean(axis=2)
    bands = np.array_split(darkness, 8)
    return np.array([part.mean() for band in bands for part in np.array_split(band, 8, axis=1)])


def test_every_picture_exports_what_the_screen_shows(window, tmp_path, few_names):
    checked = set()

    def check_pictures_in_view():
        for picture in filter(Picture.isVisible, window.findChildren(Picture)):
            # A graph's file leaves out the blank space of its pane.
            drawn = picture.trimmed() if isinstance(picture, Diagram) else picture
            on_screen = ink_by_region(drawn.grab().toImage())
            assert on_screen.sum() > 0, picture.title
            for suffix in (".png", ".svg"):
                in_file = ink_by_region(exported(drawn, suffix))
                missed = np.abs(in_file - on_screen).sum() / on_screen.sum()
                assert missed < 0.3, (picture.title, suffix)
            checked.add(picture.title)

    def visit_pages(tab):
        check_pictures_in_view()
        for pages in tab.findChildren(QTabWidget):
            for index in [*range(1, pages.count()), 0]:
                pages.setCurrentIndex(index)
                settle(window)
                if index:
                    check_pictures_in_view()

    (path := tmp_path / "few.txt").write_text("\n".join(few_names.whole.words))
    drop(window, path)
    tab = train(window, steps=30)
    check_pictures_in_view()
    tab.show_page("experiments")
    click(tab.pages.experiments.find_rate)
    check_pictures_in_view()
    tab.show_page("run")
    train(window, "MLP", steps=30)
    for name in window.pages:
        visit_pages(go_to(window, name))
    assert checked >= {
        *("Loss", "The count table", "Learned embeddings", "Activations", "Dead units"),
        *("Loss against learning rate", "Loss against parameters"),
    }


@pytest.mark.parametrize("suffix", [".png", ".svg"])
def test_an_exported_curve_runs_through_its_points_and_stays_in_its_frame(qtbot, suffix):
    qtbot.addWidget(plot := Plot("Title", "", "x", "y"))
    plot.resize(400, 300)
    plot.show()
    far = 199_990  # where six digits would not place a point
    curve = Curve("", far + np.arange(4), [1, 3, 1, np.inf], "orange", dots=DOT)
    plot.show_curves([curve], (far, far + 3), (0, 4))
    image, canvas = pixels(exported(plot, suffix)), plot.canvas
    is_orange = np.abs(image - ink("orange").getRgb()[:3]).max(axis=2) < 70
    places = canvas.pixels(far + np.array([0.5, 1, 1.5]), [2, 3, 2]) + canvas.pos().toTuple()
    for x, y in places.round().astype(int):
        assert is_orange[y - 2 : y + 3, x - 2 : x + 3].any()
    frame = canvas.box.sceneBoundingRect().translated(canvas.pos())
    assert abs(np.flatnonzero(is_orange.any(axis=1))[0] - frame.top()) < 2
    assert is_orange.mean() < 0.02  # a line, and no block
    numbers = image[round(frame.bottom()) + 4 : round(frame.bottom()) + 16]
    assert (numbers[:, 10:-10].max(axis=2) < 200).sum() > 100


def test_the_names_of_stacked_dots_stand_beside_them(qtbot, monkeypatch):
    qtbot.addWidget(plot := CostPlot())
    plot.resize(800, 300)
    plot.show()
    written, heights = [], [2.0, 2.06, 2.12]
    monkeypatch.setattr(plot.canvas, "write", written.append)
    dots = [Curve("", [100], [y], "grey", line=False, labels=[f"Run {y}"]) for y in heights]
    plot.show_curves(dots, (10, 1000), (1.5, 2.5))
    plot.redraw()
    names = written[-1]
    assert names.labels[:2] == ["Run 2.0", "Run 2.06"]
    assert all(abs(x - 2) > 0.05 for x in names.x[:2])  # on a log axis, the dots are at 2


def test_an_export_names_the_model_and_the_list(window, tmp_path):
    def credit(picture):
        export = picture_export(picture, window.workspace.project)
        finish(export.write(path := tmp_path / "picture.svg"))
        return export.name, re.search(">([^<]*US names 2018)</text>", path.read_text("utf-8"))[1]

    assert credit(window.data.lengths) == ("Words by length", "US names 2018")
    assert credit(go_to(window, "Table").heatmap)[1] == "Counts, k = 1 · US names 2018"
    tab = train(window, steps=3)
    window.workspace.select(window.workspace.chosen.models[0].id)
    settle(window)
    assert credit(tab.plot) == ("Loss - Neural bigram", "Neural bigram · US names 2018")
    tab.plot.save_wanted.emit(tab.plot, True)
    assert QApplication.clipboard().image() == tab.plot.image("Neural bigram · US names 2018")


def test_an_export_has_no_trace_of_the_pointer_or_the_cursor(window):
    def check(picture, point):
        picture.grab()  # the axes take their widths in a first paint
        pause(10)
        on_screen, before = picture.grab().toImage(), picture.image("")
        point()
        until(lambda: picture.grab().toImage() != on_screen)
        changed = np.abs(pixels(picture.image("")) - pixels(before))
        assert changed[150:].max() == 0  # below the title, whose smoothing varies in Qt

    bars = window.data.tokens
    check(bars, bars.setFocus)
    heatmap = go_to(window, "Table").heatmap
    check(heatmap, lambda: hover(heatmap, QPoint(200, 200)))
    plot = train(window, steps=3).plot
    check(plot, lambda: press(plot, "Right"))
    window.table.show_inside("emma", 1)
    settle(window)
    grids = next(each for each in window.findChildren(Grids) if each.isVisible())
    check(grids, lambda: press(grids, "Right"))


def test_a_flat_table_is_coloured_from_the_middle_of_the_scale():
    flat = np.full((3, 3), 1 / 30)
    assert Shading(flat, LOOKS["probabilities"], log=True).position(flat) == pytest.approx(0.5)
