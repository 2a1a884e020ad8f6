"""Peak memory of `reasonbook ask` as the calls grow tenfold, each with an image of its own."""

import io
import random
import tempfile
from pathlib import Path

from PIL import Image

from bench.measure import reasonbook, stored_lines, sum_item, verdict, write_study
from bench.server import Server
from helpers.errors import UserError

SIZES = (2_000, 20_000)
SIDE = 128


def main(sizes: tuple[int, int] = SIZES) -> int:
    noise = Image.frombytes("RGB", (SIDE, SIDE), random.Random(0).randbytes(3 * SIDE * SIDE))
    noise.save(picture := io.BytesIO(), "PNG")
    peaks = []
    with tempfile.TemporaryDirectory() as scratch, Server(0.02) as server:
        for number in range(max(sizes)):  # bytes after the image's end make each file distinct
            Path(scratch, f"{number}.png").write_bytes(picture.getvalue() + b"%d" % number)
        for calls in sizes:
            items = (sum_item(number) | {"image": f"../{number}.png"} for number in range(calls))
            model = {"name": "m", "model": "m", "base_url": server.url, "concurrency": 64}
            write_study(folder := Path(scratch, f"study-{calls}"), items, models=[model])
            measured = reasonbook("ask", folder)
            if (stored := stored_lines(folder)) != calls:
                raise UserError(f"{stored} of {calls} replies were stored")
            peaks.append(measured.megabytes)
            print(
                f"{calls:>7,} calls, {calls * picture.tell() / 1e6:4.0f} MB of images: "
                f"{measured.megabytes:.0f} MB at the peak, {measured.seconds:.0f} s",
                flush=True,
            )
    growth = 1e6 * (peaks[1] - peaks[0]) / (sizes[1] - sizes[0])
    print(
        f"Each further call adds {growth / 1e3:.1f} kB; its image has {picture.tell() // 1000} kB"
    )
    return verdict("a call adds under a tenth of its image's size", growth < picture.tell() / 10)
