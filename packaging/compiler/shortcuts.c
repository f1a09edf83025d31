/* The parts of shortcuts.h that are too long to repeat wherever they are used. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

PyObject *find_field(PyObject *object, PyObject *name, Site *site) {
    PyTypeObject *type = Py_TYPE(object);
    if (site->owner == object && site->value)
        return Py_NewRef(site->value);
    PyObject *value = PyObject_GetAttr(object, name);
    if (value == NULL || site->owner || site->record)
        return value;
    PyObject *member = _PyType_Lookup(type, name);
    if (PyModule_CheckExact(object)) {
        site->owner = Py_NewRef(object);
        site->value = Py_NewRef(value);
    } else if (member && Py_IS_TYPE(member, &PyMemberDescr_Type) && type->tp_getattro == PyObject_GenericGetAttr
               && ((PyMemberDescrObject *)member)->d_member->type == T_OBJECT_EX) {
        site->record = (PyTypeObject *)Py_NewRef(type);
        site->offset = ((PyMemberDescrObject *)member)->d_member->offset;
    } else {
        site->owner = Py_NewRef(type); /* there is no short cut here */
    }
    return value;
}

int quick_in_sequence(PyObject *sequence, PyObject *item) {
    int is_text = PyUnicode_CheckExact(item), only_itself = Py_TYPE(item)->tp_richcompare == PyBaseObject_Type.tp_richcompare;
    if (!(PyTuple_CheckExact(sequence) || PyList_CheckExact(sequence)) || !(is_text || only_itself || !Py_SIZE(sequence)))
        return PySequence_Contains(sequence, item);
    PyObject **items = PySequence_Fast_ITEMS(sequence);
    for (Py_ssize_t n = 0; n < Py_SIZE(sequence); n++) {
        PyObject *other = items[n];
        if (other == item)
            return 1;
        if (Py_TYPE(other)->tp_richcompare != Py_TYPE(item)->tp_richcompare)
            return PySequence_Contains(sequence, item);
        if (is_text && quick_same_text(item, other))
            return 1;
    }
    return 0;
}

CPyTagged word_of_long(PyObject *object) {
    CPyTagged word = CPyTagged_BorrowFromObject(object);
    if (CPyTagged_CheckShort(word))
        return word;
    PyErr_SetString(PyExc_OverflowError, "a number is too large for the compiled engine");
    return CPY_INT_TAG;
}

PyObject *any_one_bit(PyObject *mask, PyObject *place) {
    PyObject *one = PyLong_FromLong(1), *shifted = PyNumber_Rshift(mask, place);
    PyObject *bit = shifted ? PyNumber_And(shifted, one) : NULL;
    Py_XDECREF(shifted);
    Py_DECREF(one);
    return bit;
}

/* `seeded_die` of model/dice.py. Its sums wrap at 64 bits, which a machine word does by itself. */
PyObject *quick_seeded_die(PyObject *function, PyObject *const *args, size_t count, PyObject *names, Site *site) {
    if (!PyLong_CheckExact(args[0]) || (size_t)CPY_LONG_SIZE_SIGNED((PyLongObject *)args[2]) != 1)
        return PyObject_Vectorcall(function, args, count, names);
    uint64_t seed = PyLong_AsUnsignedLongLongMask(args[0]), number = PyLong_AsUnsignedLongLongMask(args[1]);
    uint64_t mixed = seed + (number + 1) * 0x9E3779B97F4A7C15, sides = word_of(args[2]) >> 1;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    mixed ^= mixed >> 31;
    return boxed((1 + (((mixed >> 32) * sides + ((mixed & 0xFFFFFFFF) * sides >> 32)) >> 32)) << 1);
}
