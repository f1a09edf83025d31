/* msgspec's `replace`, for records that are nothing but a row of fields. A fight copies a figure some 800 times, and
 * msgspec looks up each of its fields every time. Any record that is laid out otherwise goes the usual way. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

#ifdef SPARES

#define MOST_KINDS 16
#define MOST_CHANGES 15

typedef struct {
    PyTypeObject *type;
    Py_ssize_t slots, hash_slot; /* the latter is −1 if it keeps no hash */
    Shelf spares;
} Kind;

struct Change {
    Kind *kind;
    unsigned char slots[MOST_CHANGES];
};

static Kind kinds[MOST_KINDS];
static int kind_count;

#define SLOTS(record) ((PyObject **)((PyObject *)(record) + 1))

/* Or −1, if the name is not that of a plain slot. */
static Py_ssize_t slot_of(PyTypeObject *type, PyObject *name) {
    PyObject *member = _PyType_Lookup(type, name);
    if (!member || !Py_IS_TYPE(member, &PyMemberDescr_Type) || ((PyMemberDescrObject *)member)->d_member->type != T_OBJECT_EX)
        return -1;
    return (((PyMemberDescrObject *)member)->d_member->offset - sizeof(PyObject)) / sizeof(PyObject *);
}

static Kind *kind_of(PyTypeObject *type) {
    for (int n = 0; n < kind_count; n++)
        if (kinds[n].type == type)
            return &kinds[n];
    if (kind_count == MOST_KINDS || PyType_IS_GC(type) || type->tp_finalize || type->tp_dictoffset || type->tp_weaklistoffset
        || PyObject_HasAttrString((PyObject *)type, "__post_init__"))
        return NULL;
    PyObject *fields = PyObject_GetAttrString((PyObject *)type, "__struct_fields__");
    PyObject *hash_name = PyUnicode_InternFromString("__msgspec_cached_hash__");
    Py_ssize_t count = fields && PyTuple_Check(fields) ? Py_SIZE(fields) : -1, hash_slot = hash_name ? slot_of(type, hash_name) : -1;
    Py_ssize_t slots = count + (hash_slot >= 0);
    int plain = count > 0 && slots < 256 && type->tp_basicsize == (Py_ssize_t)(sizeof(PyObject) + slots * sizeof(PyObject *));
    for (Py_ssize_t n = 0; plain && n < count; n++)
        plain = slot_of(type, PyTuple_GET_ITEM(fields, n)) >= 0;
    Py_XDECREF(fields);
    Py_XDECREF(hash_name);
    PyErr_Clear();
    if (!plain)
        return NULL;
    kinds[kind_count] = (Kind){(PyTypeObject *)Py_NewRef(type), slots, hash_slot};
    return &kinds[kind_count++];
}

static struct Change *change_of(PyTypeObject *type, PyObject *names) {
    struct Change *change = PyMem_Calloc(1, sizeof(struct Change));
    if (change == NULL)
        CPyError_OutOfMemory();
    Kind *kind = Py_SIZE(names) <= MOST_CHANGES ? kind_of(type) : NULL;
    for (Py_ssize_t n = 0; kind && n < Py_SIZE(names); n++) {
        Py_ssize_t slot = slot_of(type, PyTuple_GET_ITEM(names, n));
        change->slots[n] = (unsigned char)slot;
        kind = slot < 0 ? NULL : kind;
    }
    change->kind = kind;
    return change;
}

PyObject *quick_replace(PyObject *replace, PyObject *const *args, size_t count, PyObject *names, Site *site) {
    PyObject *old = args[0];
    if (unlikely(site->change == NULL) && names)
        site->change = change_of(Py_TYPE(old), names);
    Kind *kind = site->change ? site->change->kind : NULL;
    if (kind == NULL || kind->type != Py_TYPE(old))
        return PyObject_Vectorcall(replace, args, count, names);
    PyObject *new = kind->spares.count ? kind->spares.objects[--kind->spares.count] : kind->type->tp_alloc(kind->type, 0);
    if (new == NULL)
        return NULL;
    for (Py_ssize_t n = 0; n < kind->slots; n++)
        SLOTS(new)[n] = Py_XNewRef(SLOTS(old)[n]);
    if (kind->hash_slot >= 0)
        Py_CLEAR(SLOTS(new)[kind->hash_slot]);
    for (Py_ssize_t n = 0; n < Py_SIZE(names); n++)
        Py_XSETREF(SLOTS(new)[site->change->slots[n]], Py_NewRef(args[1 + n]));
    return new;
}

/* Whether it has taken the last reference to it. A spare's fields are stale, and nothing ever reads them. */
int keep_record(PyObject *record) {
    for (Kind *kind = kinds; kind < kinds + kind_count; kind++) {
        if (kind->type == Py_TYPE(record)) {
            for (Py_ssize_t n = 0; n < kind->slots; n++)
                let_go_of_any(SLOTS(record)[n]);
            if (kind->spares.count < MOST_SPARES) {
                kind->spares.objects[kind->spares.count++] = record;
            } else {
                kind->type->tp_free(record);
                Py_DECREF(kind->type);
            }
            return 1;
        }
    }
    return 0;
}

#endif
