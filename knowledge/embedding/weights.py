"""A local model's files: where they are, and fetching them in the background.

Progress is kept in a file, so that every process on the machine can show it.
"""

import fcntl
import hashlib
import json
import os
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import httpx2
from django.conf import settings

from accounts.phrases import phrase
from knowledge.embedding.profiles import profile_of

SECONDS_BEFORE_RETRY = 60

# Only some models have these. They say how to pool, and what to put before a query.
_OPTIONAL = ("1_Pooling/config.json", "config_sentence_transformers.json")


@dataclass(frozen=True)
class Progress:
    state: Literal["ready", "downloading", "failed"]
    done: int = 0
    total: int = 0
    error: str = ""


def is_folder(model: str) -> bool:
    return model.startswith(("/", ".", "~"))


def folder_of(model: str) -> Path:
    return Path(model).expanduser() if is_folder(model) else settings.MODELS_DIR / model.replace("/", "--")


def network_of(model: str) -> Path | None:
    """The ONNX file, once the model is whole."""
    folder = folder_of(model)
    candidates = (folder / name for name in (profile_of(model).file, "model.onnx"))
    return next(filter(Path.is_file, candidates), None) if (folder / "tokenizer.json").is_file() else None


def progress(model: str) -> Progress:
    if network_of(model):
        return Progress("ready")
    if is_folder(model):
        return Progress(
            "failed",
            error=phrase("%(model)s must hold tokenizer.json, and model.onnx or onnx/model.onnx.", model=model),
        )
    with suppress(OSError, ValueError):
        return Progress(**json.loads((folder_of(model) / "progress.json").read_text()))
    return Progress("downloading")


def ensure(model: str) -> bool:
    """Whether the model is here. If it is not, start fetching it."""
    now = progress(model)
    if now.state == "ready" or is_folder(model):
        return now.state == "ready"
    if (
        now.state != "failed"
        or time.time() - (folder_of(model) / "progress.json").stat().st_mtime > SECONDS_BEFORE_RETRY
    ):
        threading.Thread(target=download, args=[model], name="weights", daemon=True).start()
    return False


def download(model: str, *, wait: bool = False) -> None:
    """If another thread or process is already at it, return at once, or with `wait` when it ends."""
    folder = folder_of(model)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock, suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        if network_of(model):
            return
        profile = profile_of(model)
        try:
            # The network comes last, so its presence means that all is there.
            for name in (*(() if profile.digests else _OPTIONAL), "tokenizer.json", profile.file):
                _fetch(model, name)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            _report(
                folder,
                Progress(
                    "failed",
                    error=phrase(
                        "%(model)s could not be downloaded: %(cause)s", model=model, cause=error or "no answer"
                    ),
                ),
            )
        else:
            (folder / "progress.json").unlink(missing_ok=True)


def _fetch(model: str, name: str) -> None:
    folder, profile, digest = folder_of(model), profile_of(model), hashlib.sha256()
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    seconds = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", 30))
    url, part = f"{hub}/{model}/resolve/{profile.revision}/{name}", folder / "part"
    with httpx2.stream("GET", url, follow_redirects=True, timeout=httpx2.Timeout(seconds, connect=10)) as response:
        # Taken for absent, a file that was only put off would leave the model pooled wrongly for good.
        if name in _OPTIONAL and response.is_client_error and response.status_code not in (408, 429):
            return
        if not response.is_success:
            raise OSError(f"the hub answered {response.status_code} for {name}.")
        with part.open("wb") as file:
            for piece in response.iter_bytes(500_000):
                file.write(piece)
                digest.update(piece)
                if name == profile.file:
                    _report(
                        folder, Progress("downloading", file.tell(), int(response.headers.get("content-length", 0)))
                    )
    if profile.digests.get(name, digest.hexdigest()) != digest.hexdigest():
        raise OSError(phrase("%(name)s arrived damaged.", name=name))
    (folder / name).parent.mkdir(exist_ok=True)
    part.replace(folder / name)


def _report(folder: Path, now: Progress) -> None:
    (folder / "progress.new").write_text(json.dumps(asdict(now)))
    (folder / "progress.new").replace(folder / "progress.json")
