/* The shelves of spares.h, and sums on sets of squares that take their results from them. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

#ifdef SPARES

#define SHARED_INTS 257 /* Python keeps one object for each of these */
#define LONGEST_LIST 64

Shelf spare_tuples[MOST_ITEMS + 1], spare_ints[MOST_DIGITS + 1], spare_lists, spare_floats;

/* Gives up the last reference to an object. */
void release(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    Shelf *shelf = NULL;
    if (type == &PyLong_Type) {
        Py_ssize_t digits = CPY_LONG_SIZE_SIGNED((PyLongObject *)object);
        shelf = digits > 0 && digits <= MOST_DIGITS ? &spare_ints[digits] : NULL;
    } else if (type == &PyList_Type && ((PyListObject *)object)->allocated <= LONGEST_LIST) {
        Py_ssize_t size = Py_SIZE(object);
        Py_SET_SIZE(object, 0);
        while (size--)
            let_go_of_any(((PyListObject *)object)->ob_item[size]);
        shelf = &spare_lists;
    } else if (type == &PyTuple_Type && Py_SIZE(object) > 0 && Py_SIZE(object) <= MOST_ITEMS) {
        for (Py_ssize_t n = 0; n < Py_SIZE(object); n++) {
            PyObject *item = ((PyTupleObject *)object)->ob_item[n];
            ((PyTupleObject *)object)->ob_item[n] = NULL;
            let_go_of_any(item);
        }
        shelf = &spare_tuples[Py_SIZE(object)];
    } else if (type == &PyFloat_Type) {
        shelf = &spare_floats;
    }
    if (shelf && shelf->count < MOST_SPARES)
        shelf->objects[shelf->count++] = object;
    else
        Py_DECREF(object);
}

PyObject *tuple_of_list(PyObject *list) {
    PyObject *tuple = new_tuple(Py_SIZE(list));
    for (Py_ssize_t n = 0; tuple && n < Py_SIZE(tuple); n++)
        PyTuple_SET_ITEM(tuple, n, Py_NewRef(PyList_GET_ITEM(list, n)));
    return tuple;
}

static PyObject *positive(const digit *digits, Py_ssize_t count) {
    Shelf *shelf = &spare_ints[count];
    PyLongObject *number = shelf->count ? (PyLongObject *)shelf->objects[--shelf->count] : _PyLong_New(count);
    if (number == NULL)
        CPyError_OutOfMemory();
    for (Py_ssize_t n = 0; n < count; n++)
        CPY_LONG_DIGIT(number, n) = digits[n];
    return (PyObject *)number;
}

PyObject *int_object(Py_ssize_t value) {
    static PyObject *shared[SHARED_INTS];
    if (value >= 0 && value < SHARED_INTS) {
        if (unlikely(shared[value] == NULL))
            shared[value] = PyLong_FromSsize_t(value);
        return Py_NewRef(shared[value]);
    }
    if (value < 0 || value >> 2 * PyLong_SHIFT)
        return CPyTagged_StealAsObject((CPyTagged)value << 1);
    digit digits[2] = {value & PyLong_MASK, value >> PyLong_SHIFT};
    return positive(digits, digits[1] ? 2 : 1);
}

CPyTagged long_unboxed(PyObject *object, int lent) {
    if (CPY_LONG_SIZE_SIGNED((PyLongObject *)object) > 3)
        return (CPyTagged)(lent ? object : Py_NewRef(object)) | CPY_INT_TAG;
    return lent ? CPyTagged_BorrowFromObject(object) : CPyTagged_FromObject(object);
}

/* A number's digits, lowest first, and how many: −1 if it is negative or too long. A short one needs `room` for them. */
ALWAYS Py_ssize_t digits_of(CPyTagged number, digit *room, const digit **digits) {
    if (CPyTagged_CheckLong(number)) {
        PyLongObject *object = (PyLongObject *)CPyTagged_LongAsObject(number);
        Py_ssize_t count = CPY_LONG_SIZE_SIGNED(object);
        *digits = &CPY_LONG_DIGIT(object, 0);
        return count > 0 && count <= MOST_DIGITS ? count : -1;
    }
    Py_ssize_t value = CPyTagged_ShortAsSsize_t(number);
    room[0] = value & PyLong_MASK, room[1] = value >> PyLong_SHIFT & PyLong_MASK, room[2] = value >> 2 * PyLong_SHIFT;
    *digits = room;
    return value < 0 ? -1 : 3;
}

ALWAYS CPyTagged number_of(const digit *digits, Py_ssize_t count) {
    while (count && !digits[count - 1])
        count--;
    if (count > 3 || (count == 3 && digits[2] >> 2))
        return (CPyTagged)positive(digits, count) | CPY_INT_TAG;
    CPyTagged value = 0;
    while (count--)
        value = value << PyLong_SHIFT | digits[count];
    return value << 1;
}

CPyTagged long_bitwise(CPyTagged a, CPyTagged b, char how) {
    digit a_room[3], b_room[3], made[MOST_DIGITS];
    const digit *x, *y;
    if (!a || !b) {
        CPyTagged kept = how == '&' ? 0 : a | b;
        hold_int(kept);
        return kept;
    }
    Py_ssize_t a_count = digits_of(a, a_room, &x), b_count = digits_of(b, b_room, &y), n;
    if (a_count < 0 || b_count < 0)
        return CPyTagged_BitwiseLongOp_(a, b, how);
    Py_ssize_t fewer = Py_MIN(a_count, b_count), more = Py_MAX(a_count, b_count);
    if (how == '&') {
        while (fewer && !(x[fewer - 1] & y[fewer - 1]))
            fewer--;
        for (n = 0; n < fewer; n++)
            made[n] = x[n] & y[n];
        return number_of(made, fewer);
    }
    for (n = 0; n < fewer; n++)
        made[n] = how == '|' ? x[n] | y[n] : x[n] ^ y[n];
    for (; n < more; n++)
        made[n] = a_count > b_count ? x[n] : y[n];
    return number_of(made, more);
}

CPyTagged long_shifted(CPyTagged a, CPyTagged by, int left) {
    digit room[3], made[MOST_DIGITS];
    const digit *x;
    Py_ssize_t count = digits_of(a, room, &x), bits = CPyTagged_ShortAsSsize_t(by), n;
    Py_ssize_t whole = bits / PyLong_SHIFT, part = bits % PyLong_SHIFT;
    if (count < 0 || CPyTagged_CheckLong(by) || bits < 0 || (left && count + whole >= MOST_DIGITS))
        return left ? CPyTagged_Lshift(a, by) : CPyTagged_Rshift(a, by);
    if (!left) {
        for (n = whole; n < count; n++)
            made[n - whole] = (x[n] >> part | (n + 1 < count ? x[n + 1] << (PyLong_SHIFT - part) : 0)) & PyLong_MASK;
        return number_of(made, Py_MAX(0, count - whole));
    }
    digit carried = 0;
    for (n = 0; n < whole; n++)
        made[n] = 0;
    for (n = 0; n < count; n++) {
        made[whole + n] = (x[n] << part | carried) & PyLong_MASK;
        carried = x[n] >> (PyLong_SHIFT - part);
    }
    made[whole + count] = carried;
    return number_of(made, whole + count + 1);
}

#endif
