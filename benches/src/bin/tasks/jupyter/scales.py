"""What the notebook calls. Its result differs in each run, so it cannot be guessed."""

import random
import time
from pathlib import Path


def weigh() -> None:
    """Print a weight after a second's work, and record it for the benchmark."""
    time.sleep(1)
    kilograms = random.randint(1000, 9999)
    (Path.home() / "weight").write_text(str(kilograms), encoding="utf-8")
    print(f"Total weight: {kilograms} kg")
