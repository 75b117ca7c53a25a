"""Public model files: downloaded once, checked by SHA-256."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from madeby.errors import ModelError
from madeby.settings import Settings


@dataclass(frozen=True)
class PublicModel:
    repository: str
    revision: str
    sha256: dict[str, str]

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    def fetch(self, filename: str) -> Path:
        """A checked copy of one file, from `MADEBY_MODELS` when that is set."""
        if offline := Settings.load().models:
            path = offline / self.name / filename
            if not path.is_file():
                raise ModelError(
                    f"{path} is missing. Fill the folder with `madeby models download --to FOLDER`."
                )
        else:
            path = self._download(filename)
            if self._is_intact(path, filename):
                return path
            path = self._download(filename, again=True)
        if not self._is_intact(path, filename):
            raise ModelError(f"{path} is damaged: its SHA-256 is not the published one.")
        return path

    def _is_intact(self, path: Path, filename: str) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256[filename]

    def _download(self, filename: str, *, again: bool = False) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(
                hf_hub_download(
                    self.repository, filename, revision=self.revision, force_download=again
                )
            )
        except Exception as error:  # The hub passes on its HTTP client's errors, of no one type.
            raise ModelError(
                f"Could not download {self.repository} from Hugging Face ({error}). "
                "Connect once, or set MADEBY_MODELS to a folder that holds it."
            ) from error
