# sliding.py in C.

from libc.string cimport memmove


cdef void slide_words(Longs words, long long start, long long stop, long long distance):
    if start < stop:
        memmove(&words[start + distance], &words[start], 8 * (stop - start))


cdef void slide_bytes(Bytes switches, long long start, long long stop, long long distance):
    if start < stop:
        memmove(&switches[start + distance], &switches[start], stop - start)
