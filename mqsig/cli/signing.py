"""`mqsig keygen`, `sign` and `verify`."""

from pathlib import Path

from mqsig.cli import common
from mqsig.cli.common import NO, YES, Arguments, Commands, about, add_command, report
from mqsig.display.progress import progress
from mqsig.runtime.files import check_writable, write_files
from mqsig.schemes.files import armour
from mqsig.schemes.files.armour import SIGNATURE
from mqsig.schemes.keys import PublicKey, SecretKey
from mqsig.schemes.registry import scheme

_MESSAGE_HELP = "the message, or - for standard input"


def add_commands(commands: Commands) -> None:
    files = "raw", "scheme", "backend"
    parser = add_command(
        commands, "keygen", keygen, "mqsig keygen uov-Is --out alice", "seed", "force", *files
    )
    parser.add_argument("set", metavar="SET", help=common.SET_HELP)
    parser.add_argument("--out", required=True, metavar="K", help="write K.pk and K.sk")

    example = "mqsig sign alice.sk letter.txt --out letter.sig"
    parser = add_command(commands, "sign", sign, example, "seed", "force", *files)
    parser.add_argument("key", type=Path, metavar="K.sk")
    parser.add_argument("message", type=Path, metavar="FILE", help=_MESSAGE_HELP)
    parser.add_argument("--out", type=Path, required=True, metavar="SIG")

    parser = add_command(
        commands, "verify", verify, "mqsig verify alice.pk letter.txt letter.sig", *files
    )
    parser.add_argument("key", type=Path, metavar="K.pk")
    parser.add_argument("message", type=Path, metavar="FILE", help=_MESSAGE_HELP)
    parser.add_argument("signature", type=Path, metavar="SIG")


def keygen(arguments: Arguments) -> int:
    """Generate a key pair."""
    chosen = scheme(arguments.set, arguments.backend)
    if arguments.scheme is not None and scheme(arguments.scheme, arguments.backend) != chosen:
        raise ValueError(f"--scheme names another set than {chosen.name}")
    if not arguments.out.rpartition("/")[2].strip("."):
        raise ValueError("--out needs a name for the keys, such as keys/alice")
    public, secret = Path(f"{arguments.out}.pk"), Path(f"{arguments.out}.sk")
    check_writable([public, secret], force=arguments.force)
    with progress("generating a key", 100) as show:
        pair = chosen.keygen(seed=arguments.seed, progress=show)
    keys = zip((public, secret), pair, strict=True)
    contents = {path: common.encode(arguments, key.kind, chosen, bytes(key)) for path, key in keys}
    write_files(contents, force=arguments.force, private=[secret])
    common.warn_about(chosen)
    paths = {"public_key": str(public), "secret_key": str(secret)}
    report(arguments, f"wrote {public} and {secret}", about(chosen) | paths)
    return YES


def sign(arguments: Arguments) -> int:
    """Sign a file."""
    out = arguments.out
    check_writable([out], force=arguments.force, inputs=[arguments.key, arguments.message])
    chosen, sk = common.read_file(arguments, arguments.key, SecretKey.kind)
    message = common.read_message(arguments.message)
    signature = chosen.sign(sk, message, seed=arguments.seed)
    # Nearly any bytes are some secret key, so this is where damage to the file shows.
    if not sk.public_key.scheme.verify(sk.public_key, message, signature):
        raise ValueError(f"{arguments.key} is damaged: its own public key rejects its signature")
    write_files(
        {out: common.encode(arguments, SIGNATURE, chosen, signature)}, force=arguments.force
    )
    report(arguments, f"wrote {out}", about(chosen) | {"signature": signature.hex()})
    return YES


def verify(arguments: Arguments) -> int:
    """Check a file's signature."""
    chosen, pk = common.read_file(arguments, arguments.key, PublicKey.kind)
    _, signature = armour.read(arguments.signature, (SIGNATURE,), owner=chosen, raw=arguments.raw)
    valid = chosen.verify(pk, common.read_message(arguments.message), signature)
    report(arguments, "valid" if valid else "invalid", about(chosen) | {"valid": valid})
    return YES if valid else NO
