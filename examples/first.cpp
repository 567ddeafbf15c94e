#include <arrayfire.h>
using namespace af;

int main() {
    array x = randu(10000000), y = randu(10000000);         // on the best device
    array inside = x * x + y * y < 1;                       // recorded, not run
    printf("pi is about %.2f\n", 4 * mean<double>(inside)); // one pass over x and y
    array a(dim4(2, 2), {2.f, 1.f, 1.f, 3.f}), b{3.f, 5.f};
    af_print(solve(a, b));
}
