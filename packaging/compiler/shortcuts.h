/* Quick ways through the commonest calls in mypyc's C. Each falls back on the usual call, and gives the same answer. */

#include "CPy.h"
#include <structmember.h>

#if defined(__GNUC__)
#define ALWAYS static inline __attribute__((always_inline))
#define SELDOM(function) __attribute__((cold)) __typeof__(function) function
/* Most of mypyc's C handles errors. This moves it out of the way, so that the rest fits in the processor's cache. */
SELDOM(CPy_AddTraceback);
SELDOM(CPy_AttributeError);
SELDOM(CPy_TypeError);
SELDOM(CPy_TypeErrorTraceback);
SELDOM(CPyError_OutOfMemory);
SELDOM(PyErr_SetString);
#else
#define ALWAYS static inline
#endif

/* What one place in the code found the last time. No class or module is changed once it has been made. */
typedef struct {
    PyTypeObject *record;
    Py_ssize_t offset;
    PyObject *owner, *value;
    struct Change *change;
} Site;

PyObject *find_field(PyObject *object, PyObject *name, Site *site);
int quick_in_sequence(PyObject *sequence, PyObject *item);
PyObject *quick_seeded_die(PyObject *function, PyObject *const *args, size_t count, PyObject *names, Site *site);

#include "spares.h"
#include "words.h"

/* A record's field lies at a fixed offset. */
ALWAYS PyObject *read_field(PyObject *object, PyObject *name, Site *site) {
    if (likely(Py_TYPE(object) == site->record)) {
        PyObject *value = *(PyObject **)((char *)object + site->offset);
        if (likely(value != NULL))
            return Py_NewRef(value);
    }
    return find_field(object, name, site);
}

/* The engine binds no global twice. */
ALWAYS PyObject *read_global(PyObject *globals, PyObject *name, Site *site) {
    if (unlikely(site->value == NULL))
        site->value = CPyDict_GetItem(globals, name);
    return Py_XNewRef(site->value);
}

ALWAYS PyObject *quick_call(PyObject *callable, PyObject *const *args, size_t count, PyObject *names, Site *site) {
    PyTypeObject *type = Py_TYPE(callable);
    if (type == &PyCFunction_Type && PyCFunction_GET_FLAGS(callable) == (METH_FASTCALL | METH_KEYWORDS)) {
        PyCFunctionObject *function = (PyCFunctionObject *)callable;
        PyObject *(*run)(PyObject *, PyObject *const *, Py_ssize_t, PyObject *) = (void *)function->m_ml->ml_meth;
        return run(function->m_self, args, PyVectorcall_NARGS(count), names);
    }
    return quick_make(callable, args, count, names, site);
}

ALWAYS int quick_truth(PyObject *object) {
    if (object == Py_None || object == Py_False)
        return 0;
    if (PyTuple_CheckExact(object))
        return Py_SIZE(object) > 0;
    if (PyLong_CheckExact(object))
        return CPY_LONG_SIZE_SIGNED((PyLongObject *)object) != 0;
    if (PyFrozenSet_CheckExact(object))
        return PySet_GET_SIZE(object) > 0;
    PyTypeObject *type = Py_TYPE(object);
    int plain = type->tp_as_number && !type->tp_as_number->nb_bool && type->tp_as_mapping && !type->tp_as_mapping->mp_length
                && type->tp_as_sequence && !type->tp_as_sequence->sq_length;
    return object == Py_True || plain ? 1 : PyObject_IsTrue(object);
}

ALWAYS int quick_not(PyObject *object) {
    int truth = quick_truth(object);
    return truth < 0 ? truth : !truth;
}

ALWAYS int quick_in_set(PyObject *set, PyObject *word) {
    if (!PyUnicode_CheckExact(word))
        return PySet_Contains(set, word);
    return PySet_GET_SIZE(set) ? in_small_set(set, word) : 0;
}

ALWAYS char quick_same_text(PyObject *a, PyObject *b) {
    if (a == b || PyUnicode_GET_LENGTH(a) != PyUnicode_GET_LENGTH(b))
        return a == b;
    return !(((PyASCIIObject *)a)->state.interned && ((PyASCIIObject *)b)->state.interned) && CPyStr_Equal(a, b);
}

ALWAYS PyObject *quick_compare(PyObject *a, PyObject *b, int how) {
    int plain = a == Py_None || b == Py_None ? PyLong_CheckExact(a) || PyLong_CheckExact(b) || a == b
                                             : a == b && (PyLong_CheckExact(a) || PyTuple_CheckExact(a));
    if (plain && (how == Py_EQ || how == Py_NE))
        return Py_NewRef((a == b) == (how == Py_EQ) ? Py_True : Py_False);
    return PyObject_RichCompare(a, b, how);
}

#define HOLDS(sequence, index) likely((index) >> 1 < (size_t)Py_SIZE(sequence))

ALWAYS PyObject *list_item(PyObject *list, CPyTagged index) {
    return HOLDS(list, index) ? Py_NewRef(PyList_GET_ITEM(list, index >> 1)) : CPyList_GetItem(list, index);
}

ALWAYS PyObject *lent_list_item(PyObject *list, CPyTagged index) {
    return HOLDS(list, index) ? PyList_GET_ITEM(list, index >> 1) : CPyList_GetItemBorrow(list, index);
}

ALWAYS PyObject *tuple_item(PyObject *tuple, CPyTagged index) {
    return HOLDS(tuple, index) ? Py_NewRef(PyTuple_GET_ITEM(tuple, index >> 1)) : CPySequenceTuple_GetItem(tuple, index);
}

/* mypyc asks this of every verb that it takes from a list, and Python looks through a tuple of bases to answer. */
ALWAYS int quick_is_a(PyObject *object, PyTypeObject *kind) {
    for (PyTypeObject *type = Py_TYPE(object); type; type = type->tp_base)
        if (type == kind)
            return 1;
    return PyObject_TypeCheck(object, kind);
}

ALWAYS int quick_append(PyObject *list, PyObject *item) {
    Py_ssize_t size = Py_SIZE(list);
    if (unlikely(size >= ((PyListObject *)list)->allocated))
        return PyList_Append(list, item);
    ((PyListObject *)list)->ob_item[size] = Py_NewRef(item);
    Py_SET_SIZE(list, size + 1);
    return 0;
}

ALWAYS double number_as_float(PyObject *number) {
    return likely(PyFloat_CheckExact(number)) ? PyFloat_AS_DOUBLE(number) : PyFloat_AsDouble(number);
}

#ifndef SHORTCUTS_THEMSELVES
#define PyObject_IsTrue quick_truth
#define PyObject_Not quick_not
#define PyObject_RichCompare quick_compare
#define PySet_Contains quick_in_set
#define PySequence_Contains quick_in_sequence
#define CPyStr_Equal quick_same_text
#define CPyStr_EqualLiteral(text, literal, length) quick_same_text(text, literal)
#define CPyStr_IsTrue(text) (PyUnicode_GET_LENGTH(text) > 0)
#define CPyList_GetItem list_item
#define CPyList_GetItemShort list_item
#define CPyList_GetItemBorrow lent_list_item
#define CPyList_GetItemShortBorrow lent_list_item
#define CPySequenceTuple_GetItem tuple_item
#undef PyObject_TypeCheck
#define PyObject_TypeCheck(object, kind) quick_is_a((PyObject *)(object), kind)
#define PyList_Append quick_append
#define PyFloat_AsDouble number_as_float
#endif
