"""The baseline for the video: Matplotlib's own writer, which needs an `ffmpeg` on `PATH`."""

import numpy as np
from matplotlib.animation import FuncAnimation

from logitbook.plotting.video import DPI, FRAME_RATE


def write(video, figure, path):
    """The frames that `Video.write` gives, holds included, from the same figure."""
    repeats = np.round(np.multiply(video.seconds, FRAME_RATE)).astype(int)
    states = np.repeat(np.arange(len(repeats)), repeats)
    animation = FuncAnimation(figure, video.show_state, frames=states)
    animation.save(path, writer="ffmpeg", fps=FRAME_RATE, dpi=DPI)
