/* On Windows, a name beyond ASCII means the file that fopen takes it for, and kernels are cached with the user's data. */
#include "../faults/check.h"

int main(void) {
    const char *name = "gr\xf6\xdf" "e.af";
    char folder[512] = "";
    size_t length    = sizeof folder - 1;
    int index;
    af_array read = 0;
    OK(af_save_array(&index, "key", filled(f32, 2, 1, 7), name, false));
    OK(af_read_array_key(&read, name, "key"));
    expect_array("the array", read, 2, (double[]){7, 7}, 0);
    expect_int("removing it by that name", remove(name), 0);

    OK(af_get_kernel_cache_directory(&length, folder));
    expect_int("the cache is in LOCALAPPDATA", strstr(folder, getenv("LOCALAPPDATA")) == folder, 1);
    return verdict();
}
