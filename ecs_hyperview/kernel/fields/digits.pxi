# digits.py in C, at several times the standard library's speed. That still gets all that is unusual.

from base64 import b64decode, b64encode

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memcpy

cdef extern from "Python.h":
    bint hv_is_ascii "PyUnicode_IS_ASCII" (object text)
    unsigned char* hv_letters "PyUnicode_1BYTE_DATA" (object text)
    object hv_new_text "PyUnicode_New" (Py_ssize_t length, Py_UCS4 greatest)

cdef enum:
    NO_DIGIT = 1 << 24

# The two digits for each twelve bits, and what a digit is worth at each place in a group of four.
cdef unsigned char[4096][2] DIGIT_PAIRS
cdef unsigned int[4][256] DIGIT_WORTHS


cdef void _fill_digit_tables() noexcept:
    cdef const unsigned char* digits = (
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    )
    cdef int place, value
    for value in range(4096):
        DIGIT_PAIRS[value][0], DIGIT_PAIRS[value][1] = digits[value >> 6], digits[value & 63]
    for place in range(4):
        for value in range(256):
            DIGIT_WORTHS[place][value] = NO_DIGIT
        for value in range(64):
            DIGIT_WORTHS[place][digits[value]] = value << (18 - 6 * place)


_fill_digit_tables()


def to_text(data):
    if type(data) is not bytes:
        return b64encode(data).decode("ascii")
    cdef Py_ssize_t _group, groups = len(<bytes> data) // 3
    cdef bytes end = b64encode(data[3 * groups :])
    text = hv_new_text(4 * groups + len(end), 127)
    cdef const unsigned char* source = <const unsigned char*> PyBytes_AS_STRING(data)
    cdef unsigned char* target = hv_letters(text)
    cdef unsigned int bits
    for _group in range(groups):
        bits = source[0] << 16 | source[1] << 8 | source[2]
        memcpy(target, DIGIT_PAIRS[bits >> 12], 2)
        memcpy(target + 2, DIGIT_PAIRS[bits & 4095], 2)
        source += 3
        target += 4
    memcpy(target, PyBytes_AS_STRING(end), len(end))
    return text


def to_bytes(text):
    if type(text) is not str or not hv_is_ascii(text) or len(text) % 4 or len(text) < 12:
        return b64decode(text, validate=True)
    # The last two groups hold any padding, with digits before it.
    cdef Py_ssize_t _group, groups = len(text) // 4 - 2
    cdef bytes end
    try:
        end = b64decode(text[4 * groups :], validate=True)
    except ValueError:
        return b64decode(text, validate=True)
    data = PyBytes_FromStringAndSize(NULL, 3 * groups + len(end))
    cdef const unsigned char* source = hv_letters(text)
    cdef unsigned char* target = <unsigned char*> PyBytes_AS_STRING(data)
    cdef unsigned int bits, seen = 0
    for _group in range(groups):
        bits = (
            DIGIT_WORTHS[0][source[0]]
            | DIGIT_WORTHS[1][source[1]]
            | DIGIT_WORTHS[2][source[2]]
            | DIGIT_WORTHS[3][source[3]]
        )
        seen |= bits
        target[0], target[1], target[2] = (bits >> 16) & 255, (bits >> 8) & 255, bits & 255
        source += 4
        target += 3
    if seen & NO_DIGIT:
        return b64decode(text, validate=True)
    memcpy(target, PyBytes_AS_STRING(end), len(end))
    return data
