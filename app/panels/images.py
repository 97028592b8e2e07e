"""The images to train on or probe with, and how the network sees them."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from vicon_core.inputs.bundled import NAMES

from ..controls.layout import box
from ..controls.widgets import button, describe, tooltip
from ..workspace.session import Session
from ..workspace.shelf import THUMBNAIL_SIDE, Item, Shelf
from ..workspace.threads import Job
from .parameters import RunForm
from .view_pane import PlacedViews

_ICON_SIDE = THUMBNAIL_SIDE // 2 - 8


class ImagePanel(QWidget):
    def __init__(self, session: Session, shelf: Shelf, add_menu: QMenu) -> None:
        super().__init__()
        self._session, self._shelf = session, shelf
        self._probing: Job | None = None
        self._items: list[Item | None] = []
        self.list = QListWidget()
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setUniformItemSizes(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        self.list.setGridSize(QSize(_ICON_SIDE + 34, _ICON_SIDE + self.fontMetrics().height() + 8))
        self.list.setMinimumHeight(self.list.gridSize().height() + 30)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        describe(
            self.list,
            "Images",
            "Click to look at an image, double-click to train on it. A tick marks those in training.",
        )
        self.train = button(
            "Train on Selected",
            "Restart the run on the selected images. Ctrl or Shift selects several.",
            self._train,
        )
        add = button(
            "Add",
            "Open image files or a folder, paste, or make noise. You can also drop files on the window.",
            lambda: None,
            "image-plus-outline",
        )
        add.setMenu(add_menu)
        self.seen = PlacedViews(session, "input", interval=1, type_scale=0.9, caption_lines=3)
        self.seen.setFixedHeight(13 * self.fontMetrics().height())
        self.run_form = RunForm(session, lambda parameter: parameter.group == "Images", headings=False)
        self.setLayout(
            box(
                self.list,
                box(add, self.train, across=True),
                self.seen,
                self.run_form,
                margin=8,
                grow=self.list,
            )
        )
        self._add(None)
        self._stocked = False
        shelf.added.connect(self._add)
        shelf.folder_added.connect(self._select)
        session.experiment_changed.connect(self._follow)
        self.list.itemDoubleClicked.connect(self._train)
        self.list.currentRowChanged.connect(self._probe)
        self.list.itemSelectionChanged.connect(lambda: self.train.setEnabled(bool(self.list.selectedItems())))
        self.train.setEnabled(False)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._stocked:
            self._stocked = True
            self._shelf.add_bundled()
        self._follow()

    def _add(self, item: Item | None) -> None:
        pixmap = QPixmap(THUMBNAIL_SIDE, THUMBNAIL_SIDE)
        pixmap.fill(Qt.GlobalColor.gray)
        if item:
            pixmap = QPixmap.fromImage(
                QImage(item.thumbnail.data, THUMBNAIL_SIDE, THUMBNAIL_SIDE, QImage.Format.Format_RGB888)
            )
        entry = QListWidgetItem(QIcon(pixmap), "")
        entry.setSizeHint(self.list.gridSize() - QSize(2, 2))
        entry.setToolTip(
            tooltip(
                f"{item.name}: {item.shape[0]} × {item.shape[1]} pixels (rows × columns)"
                if item
                else "Featureless input: each eye sees one random brightness."
            )
        )
        # Bundled images stay together at the top, however late they are read.
        row = (
            sum(not other or not other.identity[1] for other in self._items)
            if item and not item.identity[1]
            else len(self._items)
        )
        self._items.insert(row, item)
        self.list.insertItem(row, entry)
        self._label(row, self._in_training())
        if row < self.list.count() - 1:
            self._scroll_to_selection()

    def _in_training(self) -> set[tuple[str, str] | None]:
        return {picture.identity for picture in self._session.experiment.images} or {None}

    def _label(self, row: int, training: set[tuple[str, str] | None]) -> None:
        item = self._items[row]
        tick = "✓ " if (item and item.identity) in training else ""
        self.list.item(row).setText(tick + (item.name if item else "none"))

    def _follow(self) -> None:
        if self.isVisible():
            self._shelf.add_pictures(
                picture for picture in self._session.experiment.images if picture.name not in NAMES
            )
            training = self._in_training()
            for row in range(len(self._items)):
                self._label(row, training)

    def _select(self, items: list[Item]) -> None:
        wanted, selection, model = {item.identity for item in items}, QItemSelection(), self.list.model()
        for row, item in enumerate(self._items):
            if item and item.identity in wanted:
                selection.select(model.index(row, 0), model.index(row, 0))
        self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        if chosen := self.list.selectedIndexes():
            self.list.scrollTo(min(chosen), QListWidget.ScrollHint.PositionAtTop)

    def _train(self) -> None:
        rows = sorted(index.row() for index in self.list.selectedIndexes())
        self._shelf.train_on([item for row in rows if (item := self._items[row])])

    def _probe(self, row: int) -> None:
        if self._probing:
            self._probing.cancel()
        item = self._items[row]
        self._probing = self._shelf.load(
            [item] if item else [], lambda found: self._session.look(probe_image=next(iter(found), None))
        )
