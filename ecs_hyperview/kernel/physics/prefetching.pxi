# prefetching.py in C.

cdef extern from *:
    """
    #if defined(__GNUC__) || defined(__clang__)
    #define hv_fetch(address) __builtin_prefetch(address)
    #else
    #define hv_fetch(address)
    #endif

    static inline void hv_fetch_item(PyObject *items, long long place, long long lines) {
        long long line;
        if (place < PyList_GET_SIZE(items))
            for (line = 0; line < lines; line++)
                hv_fetch((char *)PyList_GET_ITEM(items, place) + 64 * line);
    }

    #define hv_fetch_list(items, contents) \
        hv_fetch((contents) ? (void *)((PyListObject *)(items))->ob_item : (void *)(items))
    """
    void prefetch_item "hv_fetch_item"(list items, long long place, long long lines) noexcept
    void prefetch_list "hv_fetch_list"(list items, bint contents) noexcept
