"""A view of a simulated picture."""

from lineament.base.arrays import Rgb
from lineament_app.widgets.controls import tip
from lineament_app.widgets.image_view import FACE_MARGIN, ImageView


class Picture(ImageView):
    def __init__(self, caption: str) -> None:
        super().__init__(caption)
        self.caption, self.placeholder = caption, "Working…"
        self.setToolTip(tip("A simulated picture of an invented person. Scroll, or press + and -, to zoom."))

    def show_picture(self, pixels: Rgb) -> None:
        """Fills the view's height. The frame owes nothing to the face, so it tells nothing about it."""
        side_px = len(pixels)
        reach_px, middle_px = 0.47 * side_px / FACE_MARGIN, side_px / 2
        self.show_image(
            pixels, (middle_px - reach_px, 0.54 * side_px - reach_px, middle_px + reach_px, 0.54 * side_px + reach_px)
        )
