/* Tuples, lists and numbers that the engine has finished with are kept for its next ones, since making and freeing
 * them through Python takes longer than the work that they are made for. This leans on how those objects are laid out,
 * so it is used only with the versions of Python on which it has been tried. */

#if PY_VERSION_HEX < 0x030E0000 && !defined(Py_GIL_DISABLED) && PyLong_SHIFT == 30 && SIZEOF_VOID_P == 8
#define SPARES 1

#define MOST_ITEMS 16  /* of a spare tuple */
#define MOST_DIGITS 96 /* of a spare integer: a set of squares on a map of 2,880 */
#define MOST_SPARES 63

/* It owns one reference to each. */
typedef struct {
    Py_ssize_t count;
    PyObject *objects[MOST_SPARES];
} Shelf;

extern Shelf spare_tuples[MOST_ITEMS + 1], spare_ints[MOST_DIGITS + 1], spare_lists, spare_floats;

void release(PyObject *object);
PyObject *int_object(Py_ssize_t value);
PyObject *tuple_of_list(PyObject *list);
CPyTagged long_bitwise(CPyTagged a, CPyTagged b, char how);
CPyTagged long_shifted(CPyTagged a, CPyTagged by, int left);
CPyTagged long_unboxed(PyObject *object, int lent);

ALWAYS void let_go(PyObject *object) {
    if (Py_REFCNT(object) == 1)
        release(object);
#if PY_VERSION_HEX >= 0x030C0000
    else if (!_Py_IsImmortal(object))
#else
    else
#endif
        object->ob_refcnt--;
}

ALWAYS void let_go_of_any(PyObject *object) {
    if (object)
        let_go(object);
}

ALWAYS void let_go_of_int(CPyTagged number) {
    if (unlikely(CPyTagged_CheckLong(number)))
        let_go(CPyTagged_LongAsObject(number));
}

ALWAYS void hold_int(CPyTagged number) {
    if (unlikely(CPyTagged_CheckLong(number)))
        Py_INCREF(CPyTagged_LongAsObject(number));
}

ALWAYS PyObject *new_tuple(Py_ssize_t size) {
    Shelf *shelf = &spare_tuples[size <= MOST_ITEMS ? size : 0];
    return shelf->count ? shelf->objects[--shelf->count] : PyTuple_New(size);
}

ALWAYS PyObject *new_list(Py_ssize_t size) {
    PyListObject *list = spare_lists.count ? (PyListObject *)spare_lists.objects[spare_lists.count - 1] : NULL;
    if (list == NULL || list->allocated < size)
        return PyList_New(size);
    spare_lists.count--;
    Py_SET_SIZE(list, size);
    for (Py_ssize_t n = 0; n < size; n++)
        list->ob_item[n] = NULL;
    return (PyObject *)list;
}

ALWAYS PyObject *new_float(double value) {
    if (!spare_floats.count)
        return PyFloat_FromDouble(value);
    PyObject *number = spare_floats.objects[--spare_floats.count];
    ((PyFloatObject *)number)->ob_fval = value;
    return number;
}

ALWAYS PyObject *boxed(CPyTagged number) {
    return CPyTagged_CheckLong(number) ? CPyTagged_LongAsObject(number) : int_object(CPyTagged_ShortAsSsize_t(number));
}

ALWAYS CPyTagged unboxed(PyObject *object, int lent) {
    Py_ssize_t digits = CPY_LONG_SIZE_SIGNED((PyLongObject *)object);
    if (likely(digits == 1))
        return (CPyTagged)CPY_LONG_DIGIT((PyLongObject *)object, 0) << 1;
    return digits ? long_unboxed(object, lent) : 0;
}

/* A right shift, of which only the lowest bit is wanted. */
ALWAYS CPyTagged one_bit(CPyTagged mask, CPyTagged place) {
    PyLongObject *number = (PyLongObject *)CPyTagged_LongAsObject(mask);
    if (CPyTagged_CheckShort(mask) || CPyTagged_CheckLong(place) || (Py_ssize_t)place < 0 || CPY_LONG_SIZE_SIGNED(number) < 0)
        return CPyTagged_Rshift(mask, place);
    size_t whole = (place >> 1) / PyLong_SHIFT, part = (place >> 1) % PyLong_SHIFT;
    return whole < (size_t)CPY_LONG_SIZE_SIGNED(number) ? (CPY_LONG_DIGIT(number, whole) >> part & 1) << 1 : 0;
}

#define BOTH_SHORT(a, b) likely(CPyTagged_CheckShort((a) | (b)))

#ifndef SHORTCUTS_THEMSELVES
#undef CPy_DECREF
#undef CPy_XDECREF
#undef CPy_DECREF_NO_IMM
#undef CPy_XDECREF_NO_IMM
#undef Py_CLEAR
#define CPy_DECREF(object) let_go((PyObject *)(object))
#define CPy_XDECREF(object) let_go_of_any((PyObject *)(object))
#define CPy_DECREF_NO_IMM CPy_DECREF
#define CPy_XDECREF_NO_IMM CPy_XDECREF
#define Py_CLEAR(place) do { PyObject *held = (PyObject *)(place); (place) = NULL; let_go_of_any(held); } while (0)
#define CPyTagged_DECREF let_go_of_int
#define CPyTagged_INCREF hold_int
#define PyTuple_New new_tuple
#define PyList_New new_list
#define PyList_AsTuple tuple_of_list
#define PyFloat_FromDouble new_float
#define CPyTagged_StealAsObject boxed
#define CPyTagged_FromObject(object) unboxed(object, 0)
#define CPyTagged_BorrowFromObject(object) unboxed(object, 1)
#define CPyTagged_And(a, b) (BOTH_SHORT(a, b) ? (a) & (b) : long_bitwise(a, b, '&'))
#define CPyTagged_Or(a, b) (BOTH_SHORT(a, b) ? (a) | (b) : long_bitwise(a, b, '|'))
#define CPyTagged_Xor(a, b) (BOTH_SHORT(a, b) ? (a) ^ (b) : long_bitwise(a, b, '^'))
#define CPyTagged_Lshift(a, by) (BOTH_SHORT(a, by) ? (CPyTagged_Lshift)(a, by) : long_shifted(a, by, 1))
#define CPyTagged_Rshift(a, by) (BOTH_SHORT(a, by) ? (CPyTagged_Rshift)(a, by) : long_shifted(a, by, 0))
#define lowest_after_shift one_bit
#endif

#else
#define lowest_after_shift CPyTagged_Rshift
#endif
