"""Every picture that can be exported, judged by what the exported file contains."""

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTabWidget

from bigram_gui.core.progress import finish
from bigram_gui.ui.charts.pictures import Picture
from bigram_gui.ui.charts.plots import Curve, Plot
from bigram_gui.ui.charts.shading import LOOKS, Shading
from bigram_gui.ui.shell.exporting import picture_export
from bigram_gui.ui.widgets.theme import ink
from scripts.driving import settle
from tests.ui.user import click, drop, go_to, train


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    shape = (image.height(), image.width(), 4)
    return np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., :3].astype(float)


def exported(picture, path):
    """As the file looks at the picture's size on screen."""
    finish(picture_export(picture).write(path))
    if path.suffix == ".png":
        how = Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
        return QImage(str(path)).scaled(picture.size(), *how)
    image = QImage(picture.size(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(path.read_bytes())).render(painter, QRectF(image.rect()))
    return image


def ink_by_region(image):
    """How far each of 8 × 8 regions is from white, leaving out the title and the border."""
    darkness = (255 - pixels(image)[26:-4, 4:-4]).mean(axis=2)
    bands = np.array_split(darkness, 8)
    return np.array([part.mean() for band in bands for part in np.array_split(band, 8, axis=1)])


def test_every_picture_exports_what_the_screen_shows(window, tmp_path, few_names):
    checked = set()

    def check_pictures_in_view():
        for picture in filter(Picture.isVisible, window.findChildren(Picture)):
            on_screen = ink_by_region(picture.grab().toImage())
            assert on_screen.sum() > 0, picture.title
            for suffix in (".png", ".svg"):
                in_file = ink_by_region(exported(picture, tmp_path / f"picture{suffix}"))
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
    tab.show_page("Find a rate")
    click(tab.pages.rates.begin)
    check_pictures_in_view()
    tab.show_page("The run")
    train(window, "MLP", steps=30)
    for name in window.pages:
        visit_pages(go_to(window, name))
    assert checked >= {
        *("Loss", "The count table", "Learned embeddings", "Activations", "Dead units"),
        *("Loss against learning rate", "Loss against k · Counts, context 2"),
        "Loss against context, each at its best smoothing",
    }


def test_an_exported_curve_runs_through_its_points_and_stays_in_its_frame(qtbot, tmp_path):
    qtbot.addWidget(plot := Plot("Title", "", "x", "y"))
    plot.resize(400, 300)
    plot.show_curves([Curve("", [0, 1, 2, 3], [1, 3, 1, np.inf], "orange")], (0, 3), (0, 4))
    for suffix in (".png", ".svg"):
        image = pixels(exported(plot, tmp_path / f"plot{suffix}"))
        is_orange = np.abs(image - ink("orange").getRgb()[:3]).max(axis=2) < 70
        for place in plot.places([0.5, 1, 1.5], [2, 3, 2]):
            x, y = round(place.x()), round(place.y())
            assert is_orange[y - 2 : y + 3, x - 2 : x + 3].any()
        assert abs(np.flatnonzero(is_orange.any(axis=1))[0] - plot.frame().top()) < 2
    assert ">Title<" in (tmp_path / "plot.svg").read_text("utf-8")


def test_a_flat_table_is_coloured_from_the_middle_of_the_scale():
    flat = np.full((3, 3), 1 / 30)
    assert Shading(flat, LOOKS["probabilities"], log=True).position(flat) == pytest.approx(0.5)
