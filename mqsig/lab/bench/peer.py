"""A C library with NIST's signing API. Loading one runs its code."""

import ctypes
import mmap
import os
import resource
from pathlib import Path
from typing import Any

from mqsig.params.record import MAX_EXPANDED_BYTES
from mqsig.schemes.base import Scheme

STACK_BYTES = 2**30


def _buffer(content: bytes = b"") -> Any:
    """The API does not tell its sizes, so this is roomy. Untouched pages cost nothing."""
    pages = mmap.mmap(-1, 2 * MAX_EXPANDED_BYTES)
    pages.write(content)
    return (ctypes.c_char * len(pages)).from_buffer(pages)


class Peer:
    """Holds one key pair of the library's own making."""

    def __init__(self, path: Path, prefix: str = "") -> None:
        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if soft != resource.RLIM_INFINITY:  # reference code keeps whole keys on the stack
            most = STACK_BYTES if hard == resource.RLIM_INFINITY else min(hard, STACK_BYTES)
            resource.setrlimit(resource.RLIMIT_STACK, (max(soft, most), hard))
        try:
            library = ctypes.CDLL(str(path.resolve()))
        except OSError as error:
            raise ValueError(f"cannot load the peer: {error}") from None

        def find(name: str, short: str, *arguments: Any) -> Any:
            for symbol in [prefix + name, prefix + short] if prefix else [name]:
                if function := getattr(library, symbol, None):
                    function.argtypes = arguments
                    return function
            raise ValueError(f"{path} has no {prefix}{name}; does it need `peer_prefix=`?")

        pointer, size = ctypes.c_void_p, ctypes.c_ulonglong
        message_call = pointer, pointer, pointer, size, pointer
        self._keypair = find("crypto_sign_keypair", "keypair", pointer, pointer)
        self._sign = find("crypto_sign", "sign", *message_call)
        self._open = find("crypto_sign_open", "open", *message_call)
        self._nothing = ctypes.CDLL(None).labs
        self._nothing.argtypes = message_call
        if start := getattr(library, "randombytes_init", None):  # NIST's generator, if linked in
            start(os.urandom(48), None, 256)
        self._pk, self._sk, self._out = _buffer(), _buffer(), _buffer()
        self._length = size()
        self._length_pointer = ctypes.byref(self._length)
        self.keygen()

    def keygen(self) -> None:
        # Older code declares this void. A bad key shows when its signature is checked.
        self._keypair(self._pk, self._sk)

    def sign(self, message: bytes) -> None:
        if self._sign(self._out, self._length_pointer, message, len(message), self._sk):
            raise ValueError("the peer's crypto_sign reports an error")

    def signed(self, message: bytes) -> bytes:
        self.sign(message)
        return ctypes.string_at(self._out, self._length.value)

    def idle(self, message: bytes) -> None:
        """Pay for a call from Python, and do no work."""
        self._nothing(self._out, self._length_pointer, message, len(message), self._sk)

    def opens(self, signed: bytes, pk: Any = None) -> bool:
        key = self._pk if pk is None else pk
        return not self._open(self._out, self._length_pointer, signed, len(signed), key)

    def disagreement(self, scheme: Scheme[Any], pk: Any, sk: Any) -> str | None:
        """Return how the two sides fail to accept each other's signatures, or None."""
        message, size = b"signed by one side, verified by the other", scheme.params.signature_bytes
        signed = self.signed(message)
        if not self.opens(signed):
            raise ValueError("the peer rejects its own signature")
        if (theirs := len(signed) - len(message)) != size:
            return f"its signatures have {theirs} bytes, and ours {size}"
        signature = signed[:size] if scheme.signature_first else signed[-size:]
        try:
            their_key = scheme.public_key(self._pk[: scheme.params.public_key_bytes])
        except ValueError as error:
            return f"we cannot read its key: {error}"
        if not scheme.verify(their_key, message, signature):
            return "we reject its signature"
        our_key, ours = _buffer(bytes(pk)), scheme.sign(sk, message)
        for text, valid in (message, True), (message.upper(), False):
            if self.opens(ours + text if scheme.signature_first else text + ours, our_key) != valid:
                return "it rejects our signature" if valid else "it accepts a changed message"
        return None
