// The rows of the algorithms' benchmark in CUB. Scratch memory is made before the timing.

#include <cub/cub.cuh>
#include <cuda/std/tuple>

#include "peer.hpp"

using peer::checksum;
using peer::Inputs;
using peer::Measurement;
using peer::Timer;

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

// Device memory that owns itself.
template <class T> struct Array {
    T* data = nullptr;
    size_t length;

    explicit Array(size_t length) : length(length) {
        check(cudaMalloc(&data, length * sizeof(T)));
        check(cudaMemset(data, 0, length * sizeof(T)));
    }

    explicit Array(const std::vector<T>& host) : Array(host.size()) {
        check(cudaMemcpy(data, host.data(), length * sizeof(T), cudaMemcpyHostToDevice));
    }

    Array(const Array&) = delete;

    ~Array() { cudaFree(data); }

    void copy_from(const Array& source) const {
        check(cudaMemcpyAsync(data, source.data, length * sizeof(T), cudaMemcpyDeviceToDevice));
    }

    T first() const {
        T value;
        check(cudaMemcpy(&value, data, sizeof(T), cudaMemcpyDeviceToHost));
        return value;
    }

    std::vector<T> read() const {
        std::vector<T> host(length);
        check(cudaMemcpy(host.data(), data, length * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
};

// With 32-bit counts, CUB picks its fastest kernels.
int count_of(const Inputs& inputs) { return static_cast<int>(inputs.length); }

// CUB's calls tell how much scratch memory they need when they are given none.
template <class Call>
double time_with_scratch(const Timer& timer, Call call, const peer::Action& read_back = [] {}) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    const Array<char> scratch(bytes);
    return timer.median([&] {
        check(call(scratch.data, bytes));
        read_back();
    });
}

Measurement copy(const Inputs& inputs, const Timer& timer) {
    const Array keys(inputs.keys);
    const Array<uint32_t> out(inputs.length);
    const double seconds = timer.median([&] { out.copy_from(keys); });
    return {seconds, checksum(out.read())};
}

Measurement sum(const Inputs& inputs, const Timer& timer) {
    const Array steps(inputs.steps);
    const Array<float> out(1);
    const auto call = [&](void* scratch, size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, steps.data, out.data, count_of(inputs));
    };
    float total = 0;
    const double seconds = time_with_scratch(timer, call, [&] { total = out.first(); });
    return {seconds, checksum(std::vector{total})};
}

template <class T> Measurement scan_of(const std::vector<T>& host, int count, const Timer& timer) {
    const Array<T> in(host);
    const Array<T> out(host.size());
    const auto call = [&](void* scratch, size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, in.data, out.data, count);
    };
    const double seconds = time_with_scratch(timer, call);
    return {seconds, checksum(out.read())};
}

Measurement scan(const Inputs& inputs, const Timer& timer) {
    return scan_of(inputs.keys, count_of(inputs), timer);
}

Measurement scan_floats(const Inputs& inputs, const Timer& timer) {
    return scan_of(inputs.steps, count_of(inputs), timer);
}

struct IsOdd {
    __device__ bool operator()(uint32_t key) const { return key & 1; }
};

Measurement filter(const Inputs& inputs, const Timer& timer) {
    const Array keys(inputs.keys);
    const Array<uint32_t> out(inputs.length);
    const Array<int> counter(1);
    const auto call = [&](void* scratch, size_t& bytes) {
        return cub::DeviceSelect::If(
            scratch, bytes, keys.data, out.data, counter.data, count_of(inputs), IsOdd{});
    };
    int kept = 0;
    const double seconds = time_with_scratch(timer, call, [&] { kept = counter.first(); });
    std::vector<uint32_t> result = out.read();
    result.resize(kept);
    return {seconds, checksum(result)};
}

Measurement histogram(const Inputs& inputs, const Timer& timer) {
    const int bins = 256;
    const Array fractions(inputs.fractions);
    const Array<uint32_t> counts(bins);
    const auto call = [&](void* scratch, size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(
            scratch, bytes, fractions.data, counts.data, bins + 1, 0.0f, 1.0f, count_of(inputs));
    };
    const double seconds = time_with_scratch(timer, call);
    return {seconds, checksum(counts.read())};
}

// CUB sorts into other memory, so its input needs no restoring.
Measurement sort(const Inputs& inputs, const Timer& timer) {
    const Array keys(inputs.keys);
    const Array<uint32_t> out(inputs.length);
    const auto call = [&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(
            scratch, bytes, keys.data, out.data, count_of(inputs));
    };
    const double seconds = time_with_scratch(timer, call);
    return {seconds, checksum(out.read())};
}

Measurement sort_pairs(const Inputs& inputs, const Timer& timer) {
    const Array keys(inputs.keys);
    const Array values(inputs.indices);
    const Array<uint32_t> keys_out(inputs.length);
    const Array<uint32_t> values_out(inputs.length);
    const auto call = [&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(
            scratch, bytes, keys.data, keys_out.data, values.data, values_out.data,
            count_of(inputs));
    };
    const double seconds = time_with_scratch(timer, call);
    return {seconds, checksum(keys_out.read()) + " " + checksum(values_out.read())};
}

struct Axpy {
    float a;

    __device__ float operator()(float x, float y) const { return a * x + y; }
};

Measurement assign(const Inputs& inputs, const Timer& timer) {
    const Array x(inputs.steps);
    const Array original(inputs.fractions);
    const Array<float> y(inputs.length);
    const auto call = [&] {
        const auto sources = cuda::std::make_tuple(x.data, y.data);
        check(cub::DeviceTransform::Transform(sources, y.data, count_of(inputs), Axpy{2.0f}));
    };
    const double seconds = timer.median(call, [&] { y.copy_from(original); });
    return {seconds, checksum(y.read())};
}

int find_device(const std::string& name) {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        cudaDeviceProp properties;
        check(cudaGetDeviceProperties(&properties, device));
        if (name == properties.name) {
            return device;
        }
    }
    throw std::runtime_error("CUDA has no device named " + name);
}

peer::Library open_library(const std::string& device) {
    check(cudaSetDevice(find_device(device)));
    const peer::Rows rows = {
        {"copy", copy},
        {"sum", sum},
        {"scan", scan},
        {"scan-floats", scan_floats},
        {"filter", filter},
        {"histogram", histogram},
        {"sort", sort},
        {"sort-pairs", sort_pairs},
        {"assign", assign},
    };
    return {rows, [] { check(cudaDeviceSynchronize()); }};
}

int main(int count, char** arguments) { return peer::run(count, arguments, open_library); }
