"""A window that shows a picture and takes clicks. OpenCV's headless build has none, so this is Tk's."""

import cv2

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.frames import Picture, Pixel

_LARGEST = 1200, 800


class Window:
    def __init__(self) -> None:
        try:
            import tkinter
        except ImportError:
            raise InputError("A window needs Tk: install python3-tk, or give points with --teach.") from None
        try:
            self._tk, self._root = tkinter, tkinter.Tk()
        except tkinter.TclError:
            raise InputError("There is no screen for a window: give points with --teach instead.") from None
        self._label, self._zoom = tkinter.Label(self._root, borderwidth=0, highlightthickness=0), 1.0
        self._label.pack()
        self._click: Pixel | None = None
        self._events = tkinter.IntVar()
        self._label.bind("<Button-1>", lambda event: self._clicked((event.x / self._zoom, event.y / self._zoom)))
        self._root.protocol("WM_DELETE_WINDOW", lambda: self._clicked(None))

    def show(self, picture: Picture, title: str) -> None:
        self._zoom = min(1, *(most / side for most, side in zip(_LARGEST, picture.shape[1::-1])))
        shown = cv2.resize(picture, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_AREA)
        self._image = self._tk.PhotoImage(data=cv2.imencode(".ppm", shown)[1].tobytes())  # Tk keeps no reference
        self._label.configure(image=self._image)
        self._root.title(title)
        self._root.update()

    def ask(self, picture: Picture, what: str) -> Pixel:
        self.show(picture, f"Click on {what}")
        self._root.wait_variable(self._events)
        if self._click is None:
            raise InputError(f"The window was closed before a click on {what}, so nothing was changed.")
        return self._click

    def close(self) -> None:
        self._root.destroy()

    def _clicked(self, pixel: Pixel | None) -> None:
        self._click = pixel
        self._events.set(1)
