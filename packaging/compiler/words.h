/* mypyc keeps an `int` in a word while it fits and as an object when it does not, and tests which at every turn. Here it
 * must fit: one of more than 62 bits is an OverflowError as it comes in. Sums are not checked. Masks stay objects. */

CPyTagged word_of_long(PyObject *object);
PyObject *any_one_bit(PyObject *mask, PyObject *place);

ALWAYS CPyTagged word_of(PyObject *object) {
    Py_ssize_t digits = CPY_LONG_SIZE_SIGNED((PyLongObject *)object);
    if (likely((size_t)digits <= 1))
        return digits ? (CPyTagged)CPY_LONG_DIGIT((PyLongObject *)object, 0) << 1 : 0;
    return word_of_long(object);
}

ALWAYS CPyTagged word_shifted(CPyTagged word, CPyTagged by) {
    if (likely(by < 124 && (Py_ssize_t)(word << (by >> 1)) >> (by >> 1) == (Py_ssize_t)word))
        return word << (by >> 1);
    PyErr_SetString(PyExc_OverflowError, "a shift past 62 bits needs a Mask");
    return CPY_INT_TAG;
}

/* `mask >> place & 1`, without making the shifted mask. */
ALWAYS PyObject *one_bit(PyObject *mask, PyObject *place) {
    PyLongObject *number = (PyLongObject *)mask, *by = (PyLongObject *)place;
    if (unlikely(!PyLong_CheckExact(mask) || !PyLong_CheckExact(place) || CPY_LONG_SIZE_SIGNED(number) < 0
                 || (size_t)CPY_LONG_SIZE_SIGNED(by) > 1))
        return any_one_bit(mask, place);
    size_t bits = word_of(place) >> 1, whole = bits / PyLong_SHIFT;
    int set = whole < (size_t)CPY_LONG_SIZE_SIGNED(number) && CPY_LONG_DIGIT(number, whole) >> bits % PyLong_SHIFT & 1;
    return boxed(2 * set);
}

#ifndef SHORTCUTS_THEMSELVES
#define CPyTagged_FromObject word_of
#define CPyTagged_BorrowFromObject word_of
#define CPyTagged_CheckLong(word) 0
#define CPyTagged_INCREF(word) ((void)0)
#define CPyTagged_DECREF(word) ((void)0)
#define CPyTagged_XDECREF(word) ((void)0)
#define CPyTagged_IncRef(word) ((void)0)
#define CPyTagged_DecRef(word) ((void)0)
#define CPyTagged_XDecRef(word) ((void)0)
#define CPyTagged_Add(a, b) ((CPyTagged)(a) + (CPyTagged)(b))
#define CPyTagged_Subtract(a, b) ((CPyTagged)(a) - (CPyTagged)(b))
#define CPyTagged_Negate(a) (0 - (CPyTagged)(a))
#define CPyTagged_Multiply(a, b) ((CPyTagged)(a) * CPyTagged_ShortAsSsize_t(b))
#define CPyTagged_And(a, b) ((a) & (b))
#define CPyTagged_Or(a, b) ((a) | (b))
#define CPyTagged_Xor(a, b) ((a) ^ (b))
#define CPyTagged_Lshift word_shifted
#define CPyFloat_FromTagged(word) ((double)CPyTagged_ShortAsSsize_t(word))
#endif
