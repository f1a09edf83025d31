/* Making and copying msgspec's records, where they are nothing but a row of fields. A fight copies a figure some 800
 * times, and msgspec looks up each of its fields every time. Any record that is laid out otherwise goes the usual way. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

#ifdef SPARES

#define MOST_KINDS 24
#define MOST_SLOTS 128
#define MOST_CHANGES 15

typedef struct {
    PyTypeObject *type;
    Py_ssize_t slots, hash_slot; /* the latter is −1 if it keeps no hash */
    Shelf spares;
} Kind;

struct Change {
    Kind *kind;
    PyObject *defaults; /* for a call that makes a record: one that holds the fields which the call leaves out */
    Py_ssize_t count;
    unsigned char slots[MOST_CHANGES];
};

static Kind kinds[MOST_KINDS];
static int kind_count;
static Kind *last_met[256]; /* by a few bits of the type's address */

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
    int plain = count > 0 && slots <= MOST_SLOTS && type->tp_basicsize == (Py_ssize_t)(sizeof(PyObject) + slots * sizeof(PyObject *));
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

/* Which slots a call fills: so many fields in order, and then those named. Its kind is NULL if there is no short cut. */
static struct Change *change_of(PyTypeObject *type, Py_ssize_t in_order, PyObject *names) {
    struct Change *change = PyMem_Calloc(1, sizeof(struct Change));
    if (change == NULL)
        CPyError_OutOfMemory();
    change->count = in_order + (names ? Py_SIZE(names) : 0);
    Kind *kind = change->count <= MOST_CHANGES ? kind_of(type) : NULL;
    PyObject *fields = kind ? PyObject_GetAttrString((PyObject *)type, "__struct_fields__") : NULL;
    for (Py_ssize_t n = 0; kind && n < change->count; n++) {
        Py_ssize_t slot = slot_of(type, n < in_order ? PyTuple_GET_ITEM(fields, n) : PyTuple_GET_ITEM(names, n - in_order));
        change->slots[n] = (unsigned char)slot;
        kind = slot < 0 ? NULL : kind;
    }
    Py_XDECREF(fields);
    change->kind = kind;
    return change;
}

/* A spare still holds its old fields, and most of them are those that are wanted again. */
static PyObject *copied(PyObject *old, struct Change *change, PyObject *const *values) {
    Kind *kind = change->kind;
    PyObject *new = kind->spares.count ? kind->spares.objects[--kind->spares.count] : kind->type->tp_alloc(kind->type, 0);
    if (new == NULL)
        return NULL;
    PyObject *wanted[MOST_SLOTS];
    Py_ssize_t slots = kind->slots;
    memcpy(wanted, SLOTS(old), slots * sizeof(PyObject *));
    if (kind->hash_slot >= 0)
        wanted[kind->hash_slot] = NULL;
    for (Py_ssize_t n = 0; n < change->count; n++)
        wanted[change->slots[n]] = values[n];
    for (Py_ssize_t n = 0; n < slots; n++) {
        PyObject *stale = SLOTS(new)[n];
        if (stale != wanted[n]) {
            SLOTS(new)[n] = Py_XNewRef(wanted[n]);
            let_go_of_any(stale);
        }
    }
    return new;
}

PyObject *quick_replace(PyObject *replace, PyObject *const *args, size_t count, PyObject *names, Site *site) {
    if (unlikely(site->change == NULL))
        site->change = change_of(Py_TYPE(args[0]), 0, names);
    if (site->change->kind == NULL || site->change->kind->type != Py_TYPE(args[0]))
        return PyObject_Vectorcall(replace, args, count, names);
    return copied(args[0], site->change, args + 1);
}

/* The first call from each place goes the usual way, and so shows what the defaults are. No record has one that changes. */
PyObject *quick_make(PyObject *callable, PyObject *const *args, size_t count, PyObject *names, Site *site) {
    if (callable == site->owner)
        return copied(site->change->defaults, site->change, args);
    PyObject *made = PyObject_Vectorcall(callable, args, count, names);
    if (site->change == NULL && made && (PyObject *)Py_TYPE(made) == callable) {
        site->change = change_of(Py_TYPE(made), PyVectorcall_NARGS(count), names);
        if (site->change->kind) {
            site->change->defaults = Py_NewRef(made);
            site->owner = callable;
        }
    }
    return made;
}

/* Whether it has taken the last reference to it. */
int keep_record(PyObject *record) {
    PyTypeObject *type = Py_TYPE(record);
    if (kind_count == 0 || Py_TYPE(type) != Py_TYPE(kinds[0].type))
        return 0;
    Kind **met = &last_met[(size_t)type >> 6 & 255], *kind = *met;
    if (kind == NULL || kind->type != type) {
        for (kind = kinds; kind < kinds + kind_count && kind->type != type; kind++) {}
        if (kind == kinds + kind_count)
            return 0;
        *met = kind;
    }
    if (kind->spares.count == MOST_SPARES)
        return 0;
    kind->spares.objects[kind->spares.count++] = record;
    return 1;
}

#endif
