"""Load GPT-2 or distilgpt2 from the Hugging Face Hub, or wrap a `transformers` model."""

import json
from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple

from tokenviz import pretrained
from tokenviz.core.errors import FormatError, InputError, UnavailableError
from tokenviz.effects.gpt2 import GPT2, Floats
from tokenviz.effects.model import LanguageModel
from tokenviz.effects.torch_network import TorchNetwork
from tokenviz.files.extras import optional
from tokenviz.pretrained.hub import Progress, cached, following


class Release(NamedTuple):
    title: str
    repo: str
    megabytes: int  # written here, so that a page can state the size before it uses the network


MODELS = {
    "gpt2": Release("GPT-2", "openai-community/gpt2", 548),
    "distilgpt2": Release("DistilGPT2", "distilbert/distilgpt2", 353),
}

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_TOKENIZER = "gpt2"  # both models use it


def load_model(
    model: Any = "gpt2",
    tokenizer: Any = None,
    *,
    download: bool = True,
    progress: Progress | None = None,
) -> LanguageModel:
    """A language model: "gpt2", "distilgpt2", or a causal `transformers` model that you loaded.

    A named model runs in NumPy. Its weights are downloaded into the Hugging Face cache the first
    time, and `progress` is called with the bytes so far and the total bytes.

    `tokenizer` is for a `transformers` model. It can be a tokenviz or `transformers` tokenizer, or
    anything that `tokenviz.load` accepts. By default it is loaded from the model's name or folder.
    """
    if not isinstance(model, str):
        return _wrap(model, tokenizer)
    if tokenizer is not None:
        raise InputError("A named model uses its own tokenizer, so leave out `tokenizer`.")
    release = release_of(model)
    config_file, weights_file = fetch(model, download=download, progress=progress)
    try:
        config = json.loads(config_file.read_bytes())
        shape = config["n_layer"], config["n_head"], config["layer_norm_epsilon"]
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(config_file) from error
    network = GPT2(_read_weights(weights_file), *shape)
    own_tokenizer = pretrained.load_named(_TOKENIZER, download=download)
    rows = len(network.embeddings)
    return LanguageModel(release.title, own_tokenizer, network, rows, config.get("bos_token_id"))


def release_of(name: str) -> Release:
    for key, release in MODELS.items():
        if name.lower() in (key, release.repo):
            return release
    raise InputError(
        f"tokenviz can run gpt2 and distilgpt2 by name, but not {name!r:.60}. To study another "
        "model, load it with transformers and pass the model object to `tokenviz.load_model`."
    )


def is_downloaded(name: str) -> bool:
    """Whether `load_model(name)` works without the network."""
    repo = release_of(name).repo
    return all(cached(repo, file) for file in (_CONFIG, _WEIGHTS)) and pretrained.at_hand(
        _TOKENIZER
    )


def fetch(name: str, *, download: bool = True, progress: Progress | None = None) -> list[Path]:
    """The model's configuration and weights files, which are downloaded if necessary."""
    release = release_of(name)
    if download:
        pretrained.fetch(_TOKENIZER)
    elif not is_downloaded(name):
        raise UnavailableError(f"The weights of {release.title} haven't been downloaded yet.")
    return [
        pretrained.hub_file(release.repo, _CONFIG),
        pretrained.hub_file(release.repo, _WEIGHTS, progress=progress),
    ]


def downloading(name: str) -> Generator[float, None, object]:
    return following(lambda progress: fetch(name, progress=progress))


def _read_weights(path: Path) -> dict[str, Floats]:
    safetensors = optional("safetensors", "Running GPT-2")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            # The file also stores an attention mask for each layer, which we compute instead.
            names = [name for name in list(file.keys()) if not name.endswith(".attn.bias")]
            return {name.removeprefix("transformer."): file.get_tensor(name) for name in names}
    except safetensors.SafetensorError as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> FormatError:
    return FormatError(
        f"A file of the model is damaged. Delete {path.resolve()}, then download the model again."
    )


def _wrap(model: Any, tokenizer: Any) -> LanguageModel:
    can_generate = hasattr(model, "can_generate") and model.can_generate()
    if not can_generate or model.config.is_encoder_decoder:
        raise InputError(
            'Give "gpt2", "distilgpt2" or a causal language model, such as one from '
            f"transformers' AutoModelForCausalLM. A {type(model).__name__} is not one."
        )
    if tokenizer is None and not model.name_or_path:
        raise InputError("This model has no name or folder, so pass its tokenizer too.")
    name = model.name_or_path or type(model).__name__
    rows = len(model.get_output_embeddings().weight)
    start_id = getattr(model.config, "bos_token_id", None)
    ours = pretrained.load(name if tokenizer is None else tokenizer)
    return LanguageModel(name, ours, TorchNetwork(model), rows, start_id)
