"""The public models that text scans need."""

from madeby.models.cache import is_cached
from madeby.models.language_model import BASE, INSTRUCT, STATE_LAYERS, graph_name, tokenizer
from madeby.text.predictability import model_pair
from madeby.text.states import reader

SOURCES = (BASE, INSTRUCT)


def ready() -> bool:
    graphs = graph_name(BASE, STATE_LAYERS), graph_name(BASE), graph_name(INSTRUCT)
    return all(map(is_cached, graphs))


def prepare() -> None:
    tokenizer()
    reader()
    model_pair()
