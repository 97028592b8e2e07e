"""The tutorial and the About box."""

from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from vicon_core import __version__

from ..controls.layout import box

_ABOUT = f"""<h3>VICON Explorer {__version__}</h3>
<p>Watch models of the visual cortex organise themselves from images.</p>
<p>VICON is from S. P. Luttrell, “The Emergence of Dominance Stripes and Orientation Maps in a Network of
Firing Neurons”, in R. Baddeley, P. Hancock and P. Földiák (eds), <i>Information Theory and the Brain</i>,
Cambridge University Press, 1999. Please cite it, with this program's version.</p>
<p>The other models follow Olshausen and Field (1996), Bell and Sejnowski (1995),
and Hyvärinen and Hoyer (2001).</p>
<p>MIT licence. The bundled images are CC0 or in the public domain, by way of scikit-image.</p>"""


def show_about(parent: QWidget) -> None:
    """Show the version, and what to cite."""
    about = QMessageBox(QMessageBox.Icon.NoIcon, "About VICON Explorer", _ABOUT, parent=parent)
    about.setIconPixmap(parent.windowIcon().pixmap(64))
    about.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    about.open()


class Tutorial(QDialog):
    """The manual's tutorial."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tutorial")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 660)
        self.browser = QTextBrowser()
        self.browser.setAccessibleName("Tutorial")
        self.browser.document().setDocumentMargin(18)
        self.browser.setSource(QUrl.fromLocalFile(str(files("vicon_tutorial") / "README.md")))
        self.setLayout(box(self.browser))
