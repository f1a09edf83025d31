/* Looking in a dictionary or a small set for a key that is a word, a small number or an object that equals only itself.
 * Such a key is nearly always the very object that was stored, so nothing has to be compared. */

#define SHORTCUTS_THEMSELVES
#include "shortcuts.h"

#ifdef SPARES

#define Py_BUILD_CORE
#undef _PyGC_FINALIZED /* Python 3.12 has a function of that name inside, and a macro outside */
#include <internal/pycore_dict.h>

/* Or −1, if it is not to be had at once. */
ALWAYS Py_hash_t ready_hash(PyObject *key) {
    if (PyUnicode_CheckExact(key))
        return ((PyASCIIObject *)key)->hash;
    if (PyLong_CheckExact(key))
        return (size_t)CPY_LONG_SIZE_SIGNED((PyLongObject *)key) <= 2 ? (Py_hash_t)(word_of(key) >> 1) : -1;
    return Py_TYPE(key)->tp_hash == PyBaseObject_Type.tp_hash ? (Py_hash_t)((size_t)key >> 4 | (size_t)key << 60) : -1;
}

PyObject *quick_get(PyObject *dict, PyObject *key, PyObject *otherwise) {
    PyDictKeysObject *keys = ((PyDictObject *)dict)->ma_keys;
    Py_hash_t hash = ready_hash(key);
    int of_words = keys->dk_kind == DICT_KEYS_UNICODE;
    if (hash == -1 || keys->dk_log2_size > 15 || (keys->dk_kind != DICT_KEYS_GENERAL && !of_words))
        return CPyDict_Get(dict, key, otherwise);
    size_t last = ((size_t)1 << keys->dk_log2_size) - 1, perturb = hash;
    for (size_t slot = hash & last;; slot = (slot * 5 + (perturb >>= 5) + 1) & last) {
        int index = keys->dk_log2_size < 8 ? ((int8_t *)keys->dk_indices)[slot] : ((int16_t *)keys->dk_indices)[slot];
        if (index == DKIX_EMPTY)
            return Py_NewRef(otherwise);
        if (index < 0)
            continue;
        if (of_words) {
            PyDictUnicodeEntry *entry = &DK_UNICODE_ENTRIES(keys)[index];
            if (entry->me_key == key)
                return Py_NewRef(entry->me_value);
            if (((PyASCIIObject *)entry->me_key)->hash == hash)
                break;
        } else {
            PyDictKeyEntry *entry = &DK_ENTRIES(keys)[index];
            if (entry->me_key == key)
                return Py_NewRef(entry->me_value);
            if (entry->me_hash != hash)
                continue;
            /* A number of two digits is its own hash. */
            if (PyLong_CheckExact(key) && PyLong_CheckExact(entry->me_key) && ready_hash(entry->me_key) == hash)
                return Py_NewRef(entry->me_value);
            break;
        }
    }
    return CPyDict_Get(dict, key, otherwise);
}

/* `dict[key]`. A key that is missing goes the usual way, to its error or its default. */
PyObject *quick_item(PyObject *dict, PyObject *key) {
    PyObject *value = quick_get(dict, key, Py_NotImplemented);
    if (value != Py_NotImplemented)
        return value;
    Py_DECREF(value);
    return CPyDict_GetItem(dict, key);
}

int in_small_set(PyObject *set, PyObject *word) {
    Py_hash_t hash = ((PyASCIIObject *)word)->hash;
    setentry *table = ((PySetObject *)set)->table;
    if (hash == -1 || ((PySetObject *)set)->mask != PySet_MINSIZE - 1)
        return PySet_Contains(set, word);
    int itself = 0, alike = 0;
    for (int n = 0; n < PySet_MINSIZE; n++) {
        itself |= table[n].key == word;
        alike |= table[n].hash == hash;
    }
    return itself || !alike ? itself : PySet_Contains(set, word);
}

#endif
