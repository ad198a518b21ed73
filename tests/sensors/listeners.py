"""Listeners that need no training, and sound for them."""

import io

import numpy as np

from tinyml.core.buffers import packed
from tinyml.models.convolutional import ConvolutionalModel, layers_of
from tinyml.models.head import Head
from tinyml.models.listening import Listening
from tinyml.models.listening_predictor import ListeningPredictor
from tinyml.solvers.sensors.spectrum_design import mel_edges
from tests.sensors.streams import sampled
from tinyml.modelfile import load, save
from tinyml.quantization import quantize

RATE = 8000


def beeps(*starts, seconds=3, pitch=1000):
    """A hiss, with a tone of a fifth of a second from each of these times on."""
    t = np.arange(seconds * RATE) / RATE
    sounds = sum((start <= t) & (t < start + 0.2) for start in starts)
    hiss = np.random.default_rng(0).normal(0, 30, len(t))
    return sampled(hiss + 3000 * sounds * np.sin(2 * np.pi * pitch * t))


def beep_listener(in_bytes=True):
    """It has the usual sizes. One path through its network hears 1 kHz rise above its neighbours.

    The other weights are small and random, so that a board has as much to do as for a word.
    """
    edges = packed("H", mel_edges(256, 16, RATE))
    stream = Listening([RATE, 256, 256, 33, 2, 88, 5, 8, 1], edges, 10)
    layers = layers_of([528, 1, 1, 33, 16, 16, 1, 5, 2, 24, 1, 5, 2, 24, 1, 5, 1, 1, 1, 1, 1])
    rng, band = np.random.default_rng(0), np.searchsorted(edges, 32, "right") - 1
    weights = [rng.normal(0, 0.002, (layer.count, layer.n_taps + 1)) for layer in layers]
    weights[0][0, [32 + band, 32 + band - 3, 32 + band + 3]] = 1, -0.5, -0.5
    weights[1][0, 2 * 16] = weights[2][0, 2 * 24] = 1
    weights[3][0, 0] = -1  # since the word is the first class
    network = ConvolutionalModel(layers, packed("f", np.concatenate(weights, None)))
    listener, file = ListeningPredictor([stream, network, Head(["beep", "other"])]), io.BytesIO()
    save(quantize(listener, [beeps(0.3, seconds=1)]) if in_bytes else listener, file)
    return load(io.BytesIO(file.getvalue()))
