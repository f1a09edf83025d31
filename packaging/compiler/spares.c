/* The shelves of spares.h, and sums on sets of squares that take their results from them. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

#ifdef SPARES

#define LONGEST_LIST 64

Shelf spare_tuples[MOST_ITEMS + 1], spare_ints[MOST_DIGITS + 1], spare_objects[MOST_WORDS + 1], spare_lists, spare_floats;
PyObject *shared_ints[SHARED_INTS];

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
    } else if (!PyType_IS_GC(type) && keep_record(object)) {
        return;
    }
    if (shelf && shelf->count < MOST_SPARES)
        shelf->objects[shelf->count++] = object;
    else
        Py_DECREF(object);
}

PyObject *tuple_from(PyObject *list) {
    PyObject *tuple = new_tuple(Py_SIZE(list));
    for (Py_ssize_t n = 0; tuple && n < Py_SIZE(tuple); n++)
        PyTuple_SET_ITEM(tuple, n, Py_NewRef(PyList_GET_ITEM(list, n)));
    return tuple;
}

PyObject *list_from(PyObject *items) {
    if (!PyTuple_CheckExact(items) && !PyList_CheckExact(items))
        return PySequence_List(items);
    PyObject *list = new_list(Py_SIZE(items)), **each = PySequence_Fast_ITEMS(items);
    for (Py_ssize_t n = 0; list && n < Py_SIZE(list); n++)
        PyList_SET_ITEM(list, n, Py_NewRef(each[n]));
    return list;
}

/* From its digits, lowest first. */
static PyObject *number_of(const digit *digits, Py_ssize_t count) {
    while (count && !digits[count - 1])
        count--;
    if (count == 0 || (count == 1 && digits[0] < SHARED_INTS))
        return boxed(count ? (CPyTagged)digits[0] << 1 : 0);
    Shelf *shelf = &spare_ints[count];
    PyLongObject *number = shelf->count ? (PyLongObject *)shelf->objects[--shelf->count] : _PyLong_New(count);
    if (number == NULL)
        CPyError_OutOfMemory();
    memcpy(&CPY_LONG_DIGIT(number, 0), digits, count * sizeof(digit));
    return (PyObject *)number;
}

PyObject *int_object(CPyTagged word) {
    Py_ssize_t value = CPyTagged_ShortAsSsize_t(word);
    if (value < 0 || value >> 2 * PyLong_SHIFT || CPyTagged_CheckLong(word))
        return CPyTagged_StealAsObject(word);
    if (value < SHARED_INTS)
        return Py_NewRef(shared_ints[value] = CPyTagged_StealAsObject(word));
    digit digits[2] = {value & PyLong_MASK, value >> PyLong_SHIFT};
    return number_of(digits, 2);
}

#define DIGITS(number) (&CPY_LONG_DIGIT((PyLongObject *)(number), 0))

/* Or −1, if it is negative, too long, or no integer at all. */
ALWAYS Py_ssize_t count_of(PyObject *number) {
    Py_ssize_t count = PyLong_CheckExact(number) ? CPY_LONG_SIZE_SIGNED((PyLongObject *)number) : -1;
    return count <= MOST_DIGITS ? count : -1;
}

PyObject *mask_bitwise(PyObject *a, PyObject *b, char how) {
    Py_ssize_t a_count = count_of(a), b_count = count_of(b), n;
    if (a_count < 0 || b_count < 0)
        return how == '&' ? PyNumber_And(a, b) : how == '|' ? PyNumber_Or(a, b) : PyNumber_Xor(a, b);
    if (!a_count || !b_count)
        return Py_NewRef((how == '&') == !a_count ? a : b);
    digit made[MOST_DIGITS];
    const digit *x = DIGITS(a_count < b_count ? a : b), *y = DIGITS(a_count < b_count ? b : a);
    Py_ssize_t fewer = Py_MIN(a_count, b_count), more = Py_MAX(a_count, b_count);
    if (how == '&') {
        for (n = 0; n < fewer; n++)
            made[n] = x[n] & y[n];
        return number_of(made, fewer);
    }
    memcpy(made, y, more * sizeof(digit));
    if (how == '|')
        for (n = 0; n < fewer; n++)
            made[n] |= x[n];
    else
        for (n = 0; n < fewer; n++)
            made[n] ^= x[n];
    return number_of(made, more);
}

/* Or −1, if it is not a small number. */
ALWAYS Py_ssize_t bits_of(PyObject *number) {
    Py_ssize_t count = count_of(number);
    return count == 1 ? (Py_ssize_t)DIGITS(number)[0] : count ? -1 : 0;
}

PyObject *mask_shifted(PyObject *mask, PyObject *by, int left) {
    Py_ssize_t count = count_of(mask), bits = bits_of(by), whole = bits / PyLong_SHIFT, part = bits % PyLong_SHIFT, n;
    if (count <= 0 || bits < 0 || (left ? count + whole >= MOST_DIGITS : count <= whole))
        return left ? PyNumber_Lshift(mask, by) : PyNumber_Rshift(mask, by);
    digit made[MOST_DIGITS];
    const digit *x = DIGITS(mask);
    if (!left) {
        for (n = whole; n < count - 1; n++)
            made[n - whole] = (x[n] >> part | x[n + 1] << (PyLong_SHIFT - part)) & PyLong_MASK;
        made[n - whole] = x[n] >> part;
        return number_of(made, count - whole);
    }
    for (n = 0; n < whole; n++)
        made[n] = 0;
    made[whole] = x[0] << part & PyLong_MASK;
    for (n = 1; n < count; n++)
        made[whole + n] = (x[n] << part | x[n - 1] >> (PyLong_SHIFT - part)) & PyLong_MASK;
    made[whole + count] = x[count - 1] >> (PyLong_SHIFT - part);
    return number_of(made, whole + count + 1);
}

#endif
