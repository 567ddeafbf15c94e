#include <af/util.h>

#include "call.hpp"

namespace af {

void print(const char *exp, const array &arr) { print(exp, arr, 4); }
void print(const char *exp, const array &arr, int precision) { call(af_print_array_gen, exp, arr, precision); }

const char *toString(const char *exp, const array &arr, int precision, bool transpose) {
    return query(af_array_to_string, exp, arr, precision, transpose);
}

void toString(char **output, const char *exp, const array &arr, int precision, bool transpose) {
    call(af_array_to_string, output, exp, arr, precision, transpose);
}

int saveArray(const char *key, const array &arr, const char *filename, bool append) {
    return query(af_save_array, key, arr, filename, append);
}

array readArray(const char *filename, unsigned index) { return make(af_read_array_index, filename, index); }
array readArray(const char *filename, const char *key) { return make(af_read_array_key, filename, key); }
int readArrayCheck(const char *filename, const char *key) { return query(af_read_array_key_check, filename, key); }

array exampleFunction(const array &in, af_someenum_t param) { return make(af_example_function, in, param); }
size_t getSizeOf(dtype type) { return query(af_get_size_of, type); }

}  // namespace af
