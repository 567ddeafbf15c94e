// Heat spreads over a plate whose columns are split across MPI ranks, each with a device of its own.
//
//     mpicxx heat.cpp -laf -o heat && mpirun -n 4 ./heat
//
// With a CUDA-aware MPI, --device-pointers sends the halos from device to device.
#define OMPI_SKIP_MPICXX
#include <arrayfire.h>
#include <mpi.h>

#include <cstdio>
#include <cstring>
#include <vector>

using namespace af;

const int ROWS = 256, COLUMNS = 250, STEPS = 200;

// Sends a column one way, and gives the one that arrives from the other. Past the plate's edge it is cold.
static array exchange(const array &column, int to, int from, bool devicePointers) {
    const auto pass = [&](const float *out, float *in) {
        MPI_Sendrecv(out, ROWS, MPI_FLOAT, to, 0, in, ROWS, MPI_FLOAT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    };
    if (!devicePointers) {
        std::vector<float> out(ROWS), in(ROWS);
        column.host(out.data());
        pass(out.data(), in.data());
        return array(ROWS, in.data());
    }
    const array halo = constant(0, ROWS);
    float *out = column.device<float>(), *in = halo.device<float>();
    // MPI knows nothing of our stream.
    af::sync();
    pass(out, in);
    column.unlock();
    halo.unlock();
    return halo;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const bool devicePointers = argc > 1 && std::strcmp(argv[1], "--device-pointers") == 0;
    int rank, ranks, rankOnMachine;
    MPI_Comm machine;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rankOnMachine);
    setDevice(rankOnMachine % getDeviceCount());

    const int first = COLUMNS * rank / ranks, width = COLUMNS * (rank + 1) / ranks - first;
    const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL, right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    const array y = range(dim4(ROWS, width), 0), x = range(dim4(ROWS, width), 1) + first;
    array heat = 100 * (hypot(x - 110, y - 128) < 70).as(f32);

    for (int step = 0; step < STEPS; step++) {
        const array fromRight = exchange(heat.col(0), left, right, devicePointers);
        const array fromLeft = exchange(heat.col(end), right, left, devicePointers);
        const array wide = join(1, fromLeft, heat, fromRight);
        heat += 0.2 * (wide.cols(0, width - 1) + wide.cols(2, width + 1) + shift(heat, 1) + shift(heat, -1) - 4 * heat);
    }

    // Sums of whole numbers, which do not depend on how the plate was split.
    const array units = (heat * 1e4).as(s64);
    long long own[2] = {sum<long long>(units), sum<long long>(units * x.as(s64))}, all[2];
    MPI_Reduce(own, all, 2, MPI_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) std::printf("heat %.4f, centred on column %.9f\n", all[0] / 1e4, double(all[1]) / all[0]);
    MPI_Finalize();
}
