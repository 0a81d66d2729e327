"""Each peer's own environment, built once in the user's cache folder."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import huggingface_hub
from platformdirs import user_cache_path

from memory.core.search.meaning.encoder import TOKENIZER, WEIGHTS


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{Path(command[0]).name}: {(done.stdout + done.stderr)[-1500:]}"


def kept(name, recipe, build):
    """The folder that `build` fills. Another recipe gets another folder."""
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]
    folder = user_cache_path("carryover-bench", ensure_exists=True) / f"{name}-{digest}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        build(folder)
        (folder / "complete").touch()
    return folder


def built(name, commands):
    return kept(name, commands(Path()), lambda folder: [run(*command) for command in commands(folder)])


def python_with(name, pins, conda_pins=()):
    """From conda-forge, whose Python can load SQLite extensions and which has spaCy's English model."""

    def commands(folder):
        channel = ["--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge"]
        install = [folder / "bin/uv", "pip", "install", "--native-tls", "--compile-bytecode"]
        return [
            ["micromamba", "create", *channel, "python=3.12", "uv"],
            *(["micromamba", "install", *channel, "--no-deps", pin] for pin in conda_pins),
            [*install, "--python", folder / "bin/python", *pins],
        ]

    return built(name, commands) / "bin/python"


def node_package(name, pin):
    folder = built(name, lambda folder: [["npm", "install", "--ignore-scripts", "--prefix", folder, pin]])
    return folder / "node_modules" / pin.rpartition("@")[0]


def model_variables(model):
    """Points a peer at the very weights that Carryover uses, and keeps it off the hub."""
    folder = Path(model).expanduser().absolute()
    if not folder.is_dir():
        wanted = [TOKENIZER, "config.json", "tokenizer_config.json", "special_tokens_map.json"]
        offered = huggingface_hub.list_repo_files(model)
        wanted += [path for path in WEIGHTS if path in offered][:1]
        folder = Path(huggingface_hub.snapshot_download(model, allow_patterns=wanted))
    weights = next((path for path in WEIGHTS if (folder / path).is_file()), None)
    assert weights, f"{model} has no ONNX weights."
    return {"BENCH_MODEL_FOLDER": str(folder), "BENCH_MODEL_WEIGHTS": weights, "HF_HUB_OFFLINE": "1"}
