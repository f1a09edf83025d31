/* The shelves of spares.h. */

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

#endif
