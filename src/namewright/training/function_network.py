"""The network that names functions: it reads tokens, and writes a name word by word, copying words or not."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from namewright.features.function_context import TRAIT_IDS
from namewright.predict.function_inputs import ALL_WORD_TRAIT_IDS, NAME_WORDS, FunctionInputs, Words
from namewright.training.attention import attend, feed_forward, new_table, padding_bias, rows
from namewright.training.settings import FunctionSettings

_WORD_TRAIT_WIDTH = 48
_DECODER_HEADS = 3
_COPY_CUES = 3


class Encoded(NamedTuple):
    tokens: Tensor  # [function, token, width]
    token_bias: Tensor
    words: Tensor  # [function, word, width]: each in its place
    word_bias: Tensor
    vector: Tensor  # [function, width]: what the function is about, in the space of the words


class _EncoderLayer(nn.Module):
    def __init__(self, settings: FunctionSettings) -> None:
        super().__init__()
        width, self.heads = settings.width, settings.heads
        self.norm = nn.LayerNorm(width)
        self.project, self.merge = (
            nn.Linear(width, 3 * width, bias=False),
            nn.Linear(width, width, bias=False),
        )
        self.feed = feed_forward(width, settings.hidden_width)

    def forward(self, state: Tensor, bias: Tensor) -> Tensor:
        parts = self.project(self.norm(state)).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = parts.contiguous().unbind()
        # On a CPU, torch's fused attention takes several times as long over sequences this short.
        logits = query @ key.transpose(2, 3) * query.shape[3] ** -0.5 + bias.unsqueeze(1).to(query.dtype)
        heard = logits.softmax(3) @ value
        state = state + self.merge(heard.transpose(1, 2).flatten(2))
        fed: Tensor = state + self.feed(state)
        return fed


class Encoder(nn.Module):
    def __init__(self, settings: FunctionSettings) -> None:
        super().__init__()
        width = settings.width
        self.tables = nn.ParameterDict(
            {
                "traits": new_table(TRAIT_IDS, width),
                "word_traits": new_table(ALL_WORD_TRAIT_IDS, _WORD_TRAIT_WIDTH),
            }
        )
        self.word_shift, self.word_gain = (nn.Linear(_WORD_TRAIT_WIDTH, width, bias=False) for _ in range(2))
        self.neighbour_gain = nn.Parameter(torch.randn(2, width) * 0.3)
        self.start = nn.LayerNorm(width)
        self.layers = nn.ModuleList(_EncoderLayer(settings) for _ in range(settings.layers))
        self.norm, self.word_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.interest = nn.Parameter(torch.randn(width, 2) * 0.1)
        self.to_vector = nn.Linear(2 * width, width)

    def forward(self, words: Tensor, *arrays: Tensor) -> Encoded:
        """`words` holds each word's embedding."""
        inputs = FunctionInputs(*arrays)
        about = rows(self.tables["word_traits"], inputs.word_traits).sum(2)
        shift = self.word_shift(about)
        words = words.to(shift.dtype) * (1 + self.word_gain(about)) + shift
        places = torch.arange(inputs.traits.shape[1], device=words.device)
        belongs = (inputs.owners.unsqueeze(2) == places).to(words.dtype)
        spelled = belongs.transpose(1, 2) @ words
        # Telling each token its neighbours outright saves the first layer from learning to look.
        around = nn.functional.pad(spelled, (0, 0, 1, 1))
        gain = self.neighbour_gain.to(words.dtype)
        spelled = spelled + around[:, :-2] * gain[0] + around[:, 2:] * gain[1]
        state = self.start(spelled + rows(self.tables["traits"], inputs.traits).sum(2))

        bias = padding_bias(inputs.traits[:, :, -2] == 0)
        for layer in self.layers:
            state = layer(state, bias)
        tokens = self.norm(state).to(words.dtype)
        vector = self.to_vector(attend(tokens, self.interest, 0.3, bias)[0].flatten(1))
        placed = (belongs @ tokens + self.word_norm(words)).relu().to(words.dtype)
        return Encoded(tokens, bias, placed, padding_bias(inputs.owners < 0), vector)


class _DecoderLayer(nn.Module):
    def __init__(self, settings: FunctionSettings) -> None:
        super().__init__()
        width = settings.width
        self.norm, self.query = nn.LayerNorm(width), nn.Linear(width, _DECODER_HEADS * width)
        self.merge = nn.Linear(_DECODER_HEADS * width, width, bias=False)
        self.feed = feed_forward(width, settings.hidden_width)

    def forward(self, state: Tensor, tokens: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        count, width = state.shape[0], state.shape[2]
        queries = self.query(self.norm(state)).reshape(count, -1, width).transpose(1, 2)
        heard, weights = attend(tokens, queries, width**-0.5, bias)
        state = state + self.merge(heard.reshape(count, -1, _DECODER_HEADS * width))
        return state + self.feed(state), weights


class Decoder(nn.Module):
    """It has no memory but the words so far, so all steps of training, or all beams, run side by side."""

    def __init__(self, words: Words, settings: FunctionSettings) -> None:
        super().__init__()
        width = settings.width
        self.recency_gain = nn.Parameter(torch.randn(NAME_WORDS, width) * 2 + 3)
        self.recall = nn.Linear(width, width)
        self.layers = nn.ModuleList(_DecoderLayer(settings) for _ in range(settings.decoder_layers))
        self.norm = nn.LayerNorm(width)
        self.to_word, self.to_copy = nn.Linear(width, width), nn.Linear(width, width)
        self.to_cues = nn.Linear(width, _COPY_CUES)
        self.word_bias = nn.Parameter(torch.zeros(words.writable))

    def forward(
        self, encoded: Encoded, outputs: Tensor, prefixes: Tensor, embedded: Tensor, writable: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits of writing each word and of copying each, and the last layer's attention.

        `prefixes` is [function, prefix, word], the latest word first and padded with 0. `embedded` holds
        their embeddings, and `writable` those of the writable words as columns.
        """
        is_at = (prefixes.unsqueeze(3) == outputs[:, None, None]) & (prefixes > 0).unsqueeze(3)
        is_at = is_at.to(encoded.words.dtype)
        last, before_last = is_at[:, :, 0], is_at[:, :, 1]
        ends_pair = last * _shifted(before_last)
        # Where the last word came from tells what follows it, also when it has no embedding.
        sources = last + 3 * ends_pair
        recalled = (sources / (sources.sum(2, keepdim=True) + 0.1)) @ encoded.words
        state = (embedded * self.recency_gain).sum(2) + self.recall(recalled)
        for layer in self.layers:
            state, attention = layer(state, encoded.tokens, encoded.token_bias)
        state = self.norm(state)

        written = self.to_word(state) @ writable + self.word_bias
        copied = (encoded.words @ self.to_copy(state).transpose(1, 2)).transpose(1, 2).float()
        cues = torch.stack([_shifted(last), _shifted(ends_pair), is_at.amax(2)], 3)
        copied = copied * state.shape[2] ** -0.5 + (cues * self.to_cues(state).unsqueeze(2)).sum(3)
        return torch.cat([written, copied + encoded.word_bias], 2), attention


def _shifted(marks: Tensor) -> Tensor:
    return nn.functional.pad(marks, (1, 0))[:, :, :-1]


class FunctionNetwork(nn.Module):
    def __init__(self, words: Words, settings: FunctionSettings) -> None:
        super().__init__()
        self.tables = nn.ParameterDict({"words": new_table(len(words.spellings), settings.width)})
        self.encoder, self.decoder = Encoder(settings), Decoder(words, settings)
        self.writable_count = words.writable

    def writable(self) -> Tensor:
        table: Tensor = self.tables["words"]
        return table[: self.writable_count].T
