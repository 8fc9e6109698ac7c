"""GPT-2's printable stand-ins for the 256 bytes, which is why files spell a space as Ġ."""

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_HIDDEN = [byte for byte in range(256) if byte not in _PRINTABLE]

# Byte-level vocabularies list the bytes in this order, so a space comes after all of visible ASCII.
BYTE_ORDER = (*_PRINTABLE, *_HIDDEN)

STAND_INS = {byte: chr(byte) for byte in _PRINTABLE} | {
    byte: chr(256 + i) for i, byte in enumerate(_HIDDEN)
}
