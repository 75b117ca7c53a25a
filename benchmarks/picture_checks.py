"""Two checks on the picture signals: python benchmarks/picture_checks.py TRAINING TEST

TRAINING is the folder that `madeby retrain image` takes; TEST holds real/ and ai/.
"""

import sys
from pathlib import Path

from PIL import Image
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from madeby.image.marks import MAX_CHANCE, best_match
from madeby.training.index import read_index


def size_and_format(path: Path) -> list[float]:
    with Image.open(path) as image:
        formats = [image.format == name for name in ("JPEG", "PNG", "WEBP")]
        return [*image.size, image.width / image.height, *formats]


def main(training: Path, test: Path) -> None:
    entries, _ = read_index(training)
    shortcut = HistGradientBoostingClassifier(random_state=0).fit(
        [size_and_format(entry.path) for entry in entries], [e.label == "ai" for e in entries]
    )
    paths = sorted(test.glob("*/*"))
    scores = shortcut.decision_function([size_and_format(path) for path in paths])
    auroc = roc_auc_score([path.parent.name == "ai" for path in paths], scores)
    print(f"AUROC of size and format alone: {auroc:.3f}")

    matches = (best_match(Image.open(entry.path)) for entry in entries if entry.label == "human")
    chances = [match.chance for match in matches if match]
    false = sum(chance <= MAX_CHANCE for chance in chances)
    print(f"Invisible marks: {false} of {len(chances):,} real pictures; nearest {min(chances):.1e}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
