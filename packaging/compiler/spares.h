/* Tuples, lists and numbers that the engine has finished with are kept for its next ones, since making and freeing
 * them through Python takes longer than the work that they are made for. This leans on how those objects are laid out,
 * so it is used only with the versions of Python on which it has been tried. */

#if PY_VERSION_HEX < 0x030E0000 && !defined(Py_GIL_DISABLED) && PyLong_SHIFT == 30 && SIZEOF_VOID_P == 8 && !defined(NO_SPARES)
#define SPARES 1

#define MOST_ITEMS 16  /* of a spare tuple */
#define MOST_DIGITS 96 /* of a spare integer: a set of squares on a map of 2,880 */
#define MOST_WORDS 40  /* of a spare instance of a class with slots */
#define MOST_SPARES 63
#define SHARED_INTS 2048 /* one object is kept for each of these */

/* It owns one reference to each. */
typedef struct {
    Py_ssize_t count;
    PyObject *objects[MOST_SPARES];
} Shelf;

extern Shelf spare_tuples[MOST_ITEMS + 1], spare_ints[MOST_DIGITS + 1], spare_objects[MOST_WORDS + 1], spare_lists, spare_floats;
extern PyObject *shared_ints[SHARED_INTS];

PyObject *quick_replace(PyObject *replace, PyObject *const *args, size_t count, PyObject *names, Site *site);
PyObject *quick_make(PyObject *callable, PyObject *const *args, size_t count, PyObject *names, Site *site);
int keep_record(PyObject *record);
void release(PyObject *object);
PyObject *int_object(CPyTagged word);
PyObject *tuple_from(PyObject *list);
PyObject *list_from(PyObject *items);
PyObject *quick_get(PyObject *dict, PyObject *key, PyObject *otherwise);
PyObject *quick_item(PyObject *dict, PyObject *key);
int in_small_set(PyObject *set, PyObject *word);
typedef PyObject *Sum(PyObject *a, PyObject *b);
typedef PyObject *Method(PyObject *name, PyObject *const *args, size_t count, PyObject *names);
Sum mask_and, mask_or, mask_xor, mask_left, mask_right;
Method mask_bit_count, mask_bit_length, mask_to_bytes;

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

ALWAYS Shelf *shelf_for(PyTypeObject *type) {
    size_t words = type->tp_basicsize / sizeof(void *);
    return PyType_IS_GC(type) || words > MOST_WORDS ? NULL : &spare_objects[words];
}

ALWAYS PyObject *new_instance(PyTypeObject *type) {
    Shelf *shelf = shelf_for(type);
    if (shelf == NULL || !shelf->count)
        return type->tp_alloc(type, 0);
    PyObject *object = shelf->objects[--shelf->count];
    memset(object + 1, 0, type->tp_basicsize - sizeof(PyObject));
    Py_SET_TYPE(object, (PyTypeObject *)Py_NewRef(type));
    object->ob_refcnt = 1;
    return object;
}

/* Such a spare is bare memory. */
ALWAYS void free_instance(PyObject *object) {
    Shelf *shelf = shelf_for(Py_TYPE(object));
    if (shelf && shelf->count < MOST_SPARES)
        shelf->objects[shelf->count++] = object;
    else
        Py_TYPE(object)->tp_free(object);
}

ALWAYS PyObject *boxed(CPyTagged word) {
    return likely(word < 2 * SHARED_INTS && shared_ints[word >> 1]) ? Py_NewRef(shared_ints[word >> 1]) : int_object(word);
}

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
#define PyTuple_New new_tuple
#define PyList_New new_list
#define PyList_AsTuple tuple_from
#define PySequence_List list_from
#define CPyList_Copy list_from
#define PyFloat_FromDouble new_float
#define CPyTagged_StealAsObject boxed
#define CPyDict_Get quick_get
#define CPyDict_GetItem quick_item
#define CPyDict_GetWithNone(dict, key) quick_get(dict, key, Py_None)
#define PyNumber_And mask_and
#define PyNumber_Or mask_or
#define PyNumber_Xor mask_xor
#define PyNumber_InPlaceOr(a, b) (PyLong_CheckExact(a) ? mask_or(a, b) : (PyNumber_InPlaceOr)(a, b))
#define PyNumber_Lshift mask_left
#define PyNumber_Rshift mask_right
#endif

#else
#define boxed CPyTagged_StealAsObject
#define new_instance(type) (type)->tp_alloc(type, 0)
#define free_instance(object) Py_TYPE(object)->tp_free(object)
#define quick_replace(replace, args, count, names, site) PyObject_Vectorcall(replace, args, count, names)
#define quick_make quick_replace
#define in_small_set (PySet_Contains)
#define mask_bit_count PyObject_VectorcallMethod
#define mask_bit_length PyObject_VectorcallMethod
#define mask_to_bytes PyObject_VectorcallMethod
#endif
