"""The kernels that expand and unpack keys, and their fallbacks, against plain definitions."""

import numpy as np
import pytest
from Crypto.Cipher import AES

from mqsig._native import bitfields, drbg
from mqsig.algebra.bits import layout, packing
from mqsig.algebra.bits.layout import join
from mqsig.algebra.symmetric import randomness


@pytest.fixture(params=[True, False], ids=["native", "numpy"])
def either_way(request, monkeypatch):
    for module in layout, packing, randomness:
        monkeypatch.setattr(module, "core_is_built", lambda: request.param)


def octets(*shape):
    return np.random.default_rng(shape).integers(256, size=shape, dtype=np.uint8)


@pytest.mark.parametrize("length", [0, 1, 16, 191, 192, 193, 5000])
def test_counter_streams_are_aes_of_each_iv_xor_the_counter(length, cpu, either_way):
    key, ivs = octets(16).tobytes(), octets(3, 16)
    encrypt = AES.new(key, AES.MODE_ECB).encrypt

    def stream(iv):
        blocks = (int.from_bytes(iv, "big") ^ j for j in range(length // 16 + 1))
        return b"".join(encrypt(block.to_bytes(16, "big")) for block in blocks)[:length]

    assert randomness.aes_xor_counter(key, length, ivs.tobytes()) == b"".join(map(stream, ivs))


@pytest.mark.parametrize("bits", range(1, 8))
def test_chunks_are_the_digits_of_one_integer(bits, either_way):
    for length in *range(17), 131:
        data = octets(length).tobytes()
        whole = int.from_bytes(data, "little")
        digits = [whole >> bits * i & 2**bits - 1 for i in range(8 * length // bits)]
        assert packing.chunks(data, bits).tolist() == digits


@pytest.mark.parametrize("shape", [(0, 3), (5, 40), (40, 15), (16, 16), (17, 31), (54, 200)])
def test_transposed(shape, either_way):
    result = layout.transposed(octets(*shape))
    assert result.flags.c_contiguous
    assert np.array_equal(result, octets(*shape).T)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, object])
def test_permuted(dtype):
    codes = octets(2, 3, 5, 6).astype(dtype)[..., ::2]
    assert np.array_equal(layout.permuted(codes, 2, 0, 1), codes.transpose(2, 0, 1, 3))


@pytest.mark.parametrize("top", [3, 7, 127])
def test_the_top_value_is_replaced_from_the_rest_of_its_row(top, either_way):
    rows, expected = octets(4, 600), []
    for row in (rows & top).tolist():
        spare = (x for x in row[300:] if x != top)
        expected.append([next(spare) if x == top else x for x in row[:300]])
    assert packing.replace_top(rows, 300, top).tolist() == expected
    assert packing.replace_top(np.uint8([[1, 255, 255], [1, 2, 3]]), 2, top) is None


@pytest.mark.parametrize(("v", "o", "entry"), [(1, 1, ()), (5, 3, (7,)), (4, 2, (3, 2))])
def test_join_gives_the_whole_triangle(v, o, entry, either_way):
    P, upper = octets(v + o, v + o, *entry), np.triu_indices
    joined = join(P[:v, :v][upper(v)], P[:v, v:], P[v:, v:][upper(o)])
    assert np.array_equal(joined, P[upper(v + o)])


def test_sizes_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        bitfields.join(octets(5, 2), octets(3, 1, 2), octets(1, 2))
    with pytest.raises(ValueError, match="does not give 4 codes"):
        bitfields.replace_top(octets(2, 3), 4, 7)
    for key, ivs in (bytes(15), bytes(16)), (bytes(16), bytes(17)):
        with pytest.raises(ValueError, match="16 bytes"):
            drbg.counter_streams(key, ivs, 1)
