/* Sums on sets of squares, which write their results straight into spare integers. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

#ifdef SPARES

#define DIGITS(number) (&CPY_LONG_DIGIT((PyLongObject *)(number), 0))

/* Its digits are still to be written. */
ALWAYS PyObject *new_number(Py_ssize_t count) {
    Shelf *shelf = &spare_ints[count];
    PyObject *number = likely(shelf->count) ? shelf->objects[--shelf->count] : (PyObject *)_PyLong_New(count);
    if (number == NULL)
        CPyError_OutOfMemory();
    return number;
}

PyObject *int_object(CPyTagged word) {
    Py_ssize_t value = CPyTagged_ShortAsSsize_t(word);
    if (value < 0 || value >> 2 * PyLong_SHIFT || CPyTagged_CheckLong(word))
        return CPyTagged_StealAsObject(word);
    if (value < SHARED_INTS)
        return Py_NewRef(shared_ints[value] = CPyTagged_StealAsObject(word));
    PyObject *number = new_number(value > PyLong_MASK ? 2 : 1);
    DIGITS(number)[0] = value & PyLong_MASK;
    if (value > PyLong_MASK)
        DIGITS(number)[1] = value >> PyLong_SHIFT;
    return number;
}

/* Or −1, if it is negative, too long, or no integer at all. */
ALWAYS Py_ssize_t count_of(PyObject *number) {
    Py_ssize_t count = PyLong_CheckExact(number) ? CPY_LONG_SIZE_SIGNED((PyLongObject *)number) : -1;
    return count <= MOST_DIGITS ? count : -1;
}

ALWAYS digit combined(digit a, digit b, char how) {
    return how == '&' ? a & b : how == '|' ? a | b : a ^ b;
}

ALWAYS PyObject *bitwise(PyObject *a, PyObject *b, char how) {
    Py_ssize_t a_count = count_of(a), b_count = count_of(b), n;
    if (unlikely(a_count < 0 || b_count < 0))
        return how == '&' ? PyNumber_And(a, b) : how == '|' ? PyNumber_Or(a, b) : PyNumber_Xor(a, b);
    if (!a_count || !b_count)
        return Py_NewRef((how == '&') == !a_count ? a : b);
    const digit *x = DIGITS(a_count < b_count ? a : b), *y = DIGITS(a_count < b_count ? b : a);
    Py_ssize_t both = Py_MIN(a_count, b_count), count = Py_MAX(a_count, b_count);
    if (how == '&' || (how == '^' && both == count)) {
        while (both && !combined(x[both - 1], y[both - 1], how))
            both--;
        count = both;
    }
    if (count <= 1)
        return boxed(count ? (CPyTagged)combined(x[0], y[0], how) << 1 : 0);
    PyObject *number = new_number(count);
    digit *__restrict made = DIGITS(number);
    for (n = 0; n < both; n++)
        made[n] = combined(x[n], y[n], how);
    for (; n < count; n++)
        made[n] = y[n];
    return number;
}

PyObject *mask_and(PyObject *a, PyObject *b) { return bitwise(a, b, '&'); }
PyObject *mask_or(PyObject *a, PyObject *b) { return bitwise(a, b, '|'); }
PyObject *mask_xor(PyObject *a, PyObject *b) { return bitwise(a, b, '^'); }

/* Or −1, if it is not a small number. */
ALWAYS Py_ssize_t bits_of(PyObject *number) {
    Py_ssize_t count = count_of(number);
    return count == 1 ? (Py_ssize_t)DIGITS(number)[0] : count ? -1 : 0;
}

PyObject *mask_left(PyObject *mask, PyObject *by) {
    Py_ssize_t count = count_of(mask), bits = bits_of(by), whole = bits / PyLong_SHIFT, part = bits % PyLong_SHIFT, n;
    if (count == 0 && bits >= 0)
        return Py_NewRef(mask);
    if (count < 0 || bits < 0 || count + whole >= MOST_DIGITS || count + whole < 2)
        return PyNumber_Lshift(mask, by);
    const digit *x = DIGITS(mask), top = x[count - 1] >> (PyLong_SHIFT - part);
    PyObject *number = new_number(whole + count + (top != 0));
    digit *__restrict made = DIGITS(number);
    for (n = 0; n < whole; n++)
        made[n] = 0;
    made[whole] = x[0] << part & PyLong_MASK;
    for (n = 1; n < count; n++)
        made[whole + n] = (x[n] << part | x[n - 1] >> (PyLong_SHIFT - part)) & PyLong_MASK;
    if (top)
        made[whole + count] = top;
    return number;
}

PyObject *mask_right(PyObject *mask, PyObject *by) {
    Py_ssize_t count = count_of(mask), bits = bits_of(by), whole = bits / PyLong_SHIFT, part = bits % PyLong_SHIFT, n;
    if (count == 0 && bits >= 0)
        return Py_NewRef(mask);
    if (bits < 0 || count < whole + 3)
        return PyNumber_Rshift(mask, by);
    const digit *x = DIGITS(mask) + whole, top = x[(count -= whole) - 1] >> part;
    PyObject *number = new_number(count - (top == 0));
    digit *__restrict made = DIGITS(number);
    for (n = 0; n < count - 1; n++)
        made[n] = (x[n] >> part | x[n + 1] << (PyLong_SHIFT - part)) & PyLong_MASK;
    if (top)
        made[n] = top;
    return number;
}

/* The three methods that masks.pyi lists. `args` begins with the mask. */

PyObject *mask_bit_count(PyObject *name, PyObject *const *args, size_t count, PyObject *names) {
    CPyTagged bits = 0;
    if (count_of(args[0]) < 0)
        return PyObject_VectorcallMethod(name, args, count, names);
    for (Py_ssize_t n = count_of(args[0]); n--;)
        for (digit left = DIGITS(args[0])[n]; left; left &= left - 1)
            bits++;
    return boxed(bits << 1);
}

PyObject *mask_bit_length(PyObject *name, PyObject *const *args, size_t count, PyObject *names) {
    if (count_of(args[0]) < 0)
        return PyObject_VectorcallMethod(name, args, count, names);
    return boxed((CPyTagged)_PyLong_NumBits(args[0]) << 1);
}

PyObject *mask_to_bytes(PyObject *name, PyObject *const *args, size_t count, PyObject *names) {
    Py_ssize_t digits = count_of(args[0]), length = bits_of(args[1]);
    if (digits < 0 || length < 0 || (size_t)length * 8 < _PyLong_NumBits(args[0]))
        return PyObject_VectorcallMethod(name, args, count, names);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, length);
    uint64_t held = 0;
    for (Py_ssize_t n = 0, taken = 0, bits = 0; bytes && n < length; n++, held >>= 8, bits -= 8) {
        if (bits < 8 && taken < digits) {
            held |= (uint64_t)DIGITS(args[0])[taken++] << bits;
            bits += PyLong_SHIFT;
        }
        PyBytes_AS_STRING(bytes)[n] = (char)held;
    }
    return bytes;
}

#endif
