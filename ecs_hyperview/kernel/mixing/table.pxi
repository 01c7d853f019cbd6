# What table.py does, without Python's lock: the device is served however long a step holds that.

from cpython.pythread cimport (
    PyThread_acquire_lock, PyThread_allocate_lock, PyThread_release_lock, PyThread_type_lock
)
from libc.string cimport memset
cimport cython

import numpy as np

# Without Python's lock, only C variables can be read.
cdef long long C_STEP = STEP
cdef long long C_END = END
cdef long long C_LEFT = LEFT
cdef long long C_RIGHT = RIGHT
cdef long long C_FADE_TO = FADE_TO
cdef long long C_FADE_STEP = FADE_STEP
cdef long long C_PLACE = PLACE
cdef long long C_NOW_LEFT = NOW_LEFT
cdef long long C_NOW_RIGHT = NOW_RIGHT
cdef long long C_FADE = FADE
cdef long long C_COLUMNS = COLUMNS
cdef long long C_ROWS = ROWS
cdef double C_SLEW = SLEW


cdef struct MixSource:
    const short* samples
    long long count
    long long channels


cdef struct MixState:
    double* rows
    MixSource sources[64]  # ROWS


# Its holder never waits for Python's lock, so a thread that has that one may wait for this.
cdef PyThread_type_lock mix_lock = PyThread_allocate_lock()
cdef MixState* mix_heard = NULL


cdef inline double mix_approach(double now, double goal, double reach) noexcept nogil:
    return min(max(goal, now - reach), now + reach)


@cython.cdivision(True)
cdef void mix_voice(float* out, long long count, double* voice, MixSource source) noexcept nogil:
    cdef double step = voice[C_STEP], end = voice[C_END], start = voice[C_PLACE]
    cdef double left = voice[C_NOW_LEFT], right = voice[C_NOW_RIGHT], fade = voice[C_FADE]
    cdef double place, share, scale
    cdef long long done = 0, index, first, last = source.channels - 1
    cdef const short* here
    cdef const short* there
    first = <long long>start
    first -= <long long>(<unsigned long long>first % <unsigned long long>source.count)
    while done < count:
        place = start + step * done
        if place >= end:
            break
        index = <long long>place
        share = place - index
        while index - first >= source.count:
            first += source.count
        here = there = source.samples + (index - first) * source.channels
        if index + 1 < end:
            there = source.samples if index + 1 - first == source.count else here + source.channels
        left = mix_approach(left, voice[C_LEFT], C_SLEW)
        right = mix_approach(right, voice[C_RIGHT], C_SLEW)
        fade = mix_approach(fade, voice[C_FADE_TO], voice[C_FADE_STEP])
        scale = fade * (1.0 / 32768.0)
        out[2 * done] += (here[0] + (there[0] - here[0]) * share) * left * scale
        out[2 * done + 1] += (here[last] + (there[last] - here[last]) * share) * right * scale
        done += 1
    voice[C_PLACE] = start + step * done
    voice[C_NOW_LEFT], voice[C_NOW_RIGHT], voice[C_FADE] = left, right, fade


cdef void mix_all(MixState* state, float* out, long long count) noexcept nogil:
    cdef long long row, at
    memset(out, 0, 2 * count * sizeof(float))
    if state == NULL:
        return
    for row in range(C_ROWS):
        if state.sources[row].count:
            mix_voice(out, count, state.rows + row * C_COLUMNS, state.sources[row])
    for at in range(2 * count):
        out[at] = min(max(out[at], -1.0), 1.0)


cdef void mix_callback(void* device, void* out, const void* unused, unsigned int count) noexcept nogil:
    PyThread_acquire_lock(mix_lock, 1)
    mix_all(mix_heard, <float*>out, count)
    PyThread_release_lock(mix_lock)


@cython.no_gc
cdef class VoiceTable:
    cdef readonly object rows
    cdef list _samples
    cdef MixState _state

    def __cinit__(self):
        self.rows = np.zeros((C_ROWS, C_COLUMNS))
        self._samples = [None] * C_ROWS
        self._state.rows = <double*><size_t>self.rows.ctypes.data

    def __dealloc__(self):
        global mix_heard
        if mix_heard == &self._state:
            PyThread_acquire_lock(mix_lock, 1)
            mix_heard = NULL
            PyThread_release_lock(mix_lock)

    def load(self, long long row, samples, values):
        cdef const short[:, ::1] view = samples
        cdef const double[::1] numbers = values
        cdef long long column
        if not (0 <= row < C_ROWS and view.shape[0] and view.shape[1] and len(values) == C_COLUMNS):
            raise ValueError("a voice needs a row of the table, samples, and each column")
        PyThread_acquire_lock(mix_lock, 1)
        for column in range(C_COLUMNS):
            self._state.rows[row * C_COLUMNS + column] = numbers[column]
        self._state.sources[row] = MixSource(&view[0, 0], view.shape[0], view.shape[1])
        PyThread_release_lock(mix_lock)
        self._samples[row] = samples

    def unload(self, long long row):
        if not 0 <= row < C_ROWS:
            raise IndexError(row)
        PyThread_acquire_lock(mix_lock, 1)
        self._state.sources[row].count = 0
        PyThread_release_lock(mix_lock)
        values = self.rows[row].copy()
        self.rows[row], self._samples[row] = 0, None
        return values

    def mix(self, long long count):
        total = np.empty((count, 2), np.float32)
        cdef float* out = <float*><size_t>total.ctypes.data
        PyThread_acquire_lock(mix_lock, 1)
        mix_all(&self._state, out, count)
        PyThread_release_lock(mix_lock)
        return total

    def listen(self):
        global mix_heard
        PyThread_acquire_lock(mix_lock, 1)
        mix_heard = &self._state
        PyThread_release_lock(mix_lock)
        return <size_t><void*>mix_callback
