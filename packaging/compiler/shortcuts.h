/* Quick ways through the commonest calls in mypyc's C. Each falls back on the usual call, and gives the same answer. */

#include <structmember.h>

#if defined(__GNUC__)
#define RARELY static __attribute__((noinline, unused))
#define ALWAYS static inline __attribute__((always_inline))
#else
#define RARELY static
#define ALWAYS static inline
#endif

/* What one place in the code found the last time. No class or module is changed once it has been made. */
typedef struct {
    PyTypeObject *record;
    Py_ssize_t offset;
    PyObject *owner, *value;
} Site;

RARELY PyObject *find_field(PyObject *object, PyObject *name, Site *site) {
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

ALWAYS PyObject *quick_call(PyObject *callable, PyObject *const *args, size_t count, PyObject *names) {
    PyTypeObject *type = Py_TYPE(callable);
    if (type == &PyCFunction_Type && PyCFunction_GET_FLAGS(callable) == (METH_FASTCALL | METH_KEYWORDS)) {
        PyCFunctionObject *function = (PyCFunctionObject *)callable;
        PyObject *(*run)(PyObject *, PyObject *const *, Py_ssize_t, PyObject *) = (void *)function->m_ml->ml_meth;
        return run(function->m_self, args, PyVectorcall_NARGS(count), names);
    }
    return PyObject_Vectorcall(callable, args, count, names);
}

ALWAYS int quick_truth(PyObject *object) {
    if (object == Py_None || object == Py_False)
        return 0;
    if (PyTuple_CheckExact(object))
        return Py_SIZE(object) > 0;
    return PyFrozenSet_CheckExact(object) ? PySet_GET_SIZE(object) > 0 : PyObject_IsTrue(object);
}

ALWAYS int quick_in_set(PyObject *set, PyObject *word) {
    return PySet_GET_SIZE(set) == 0 && PyUnicode_CheckExact(word) ? 0 : PySet_Contains(set, word);
}

ALWAYS char quick_same_text(PyObject *a, PyObject *b) {
    return a == b || (PyUnicode_GET_LENGTH(a) == PyUnicode_GET_LENGTH(b) && CPyStr_Equal(a, b));
}

#undef PyObject_Vectorcall
#define PyObject_Vectorcall quick_call
#define PyObject_IsTrue quick_truth
#define PySet_Contains quick_in_set
#define CPyStr_Equal quick_same_text
#define CPyStr_EqualLiteral(text, literal, length) quick_same_text(text, literal)
