// The rows of the algorithms' benchmark in Boost.Compute.
// It has no pool and takes no scratch memory, so its times include its own allocations.

#define CL_TARGET_OPENCL_VERSION 120

#include <boost/algorithm/string/trim.hpp>
#include <boost/compute.hpp>
#include <boost/compute/random/threefry_engine.hpp>

#include "peer.hpp"

namespace compute = boost::compute;

using compute::lambda::_1;
using compute::lambda::_2;
using peer::checksum;
using peer::Inputs;
using peer::Measurement;
using peer::Timer;

struct Rows {
    mutable compute::command_queue queue;

    template <class T> compute::vector<T> upload(const std::vector<T>& host) const {
        return compute::vector<T>(host.begin(), host.end(), queue);
    }

    template <class T> compute::vector<T> zeros(size_t length) const {
        return compute::vector<T>(length, T{0}, queue);
    }

    template <class T> std::vector<T> read(const compute::vector<T>& vector) const {
        std::vector<T> host(vector.size());
        compute::copy(vector.begin(), vector.end(), host.begin(), queue);
        return host;
    }

    template <class T> void overwrite(compute::vector<T>& out, compute::vector<T>& source) const {
        compute::copy(source.begin(), source.end(), out.begin(), queue);
    }

    Measurement copy(const Inputs& inputs, const Timer& timer) const {
        auto keys = upload(inputs.keys);
        auto out = zeros<uint32_t>(inputs.length);
        const double seconds = timer.median([&] { overwrite(out, keys); });
        return {seconds, checksum(read(out))};
    }

    Measurement sum(const Inputs& inputs, const Timer& timer) const {
        auto steps = upload(inputs.steps);
        float total = 0;
        const auto call = [&] { compute::reduce(steps.begin(), steps.end(), &total, queue); };
        const double seconds = timer.median(call);
        return {seconds, checksum(std::vector{total})};
    }

    Measurement scan(const Inputs& inputs, const Timer& timer) const {
        auto keys = upload(inputs.keys);
        auto out = zeros<uint32_t>(inputs.length);
        const auto call = [&] {
            compute::inclusive_scan(keys.begin(), keys.end(), out.begin(), queue);
        };
        const double seconds = timer.median(call);
        return {seconds, checksum(read(out))};
    }

    Measurement filter(const Inputs& inputs, const Timer& timer) const {
        auto keys = upload(inputs.keys);
        auto out = zeros<uint32_t>(inputs.length);
        auto end = out.begin();
        const auto call = [&] {
            end = compute::copy_if(keys.begin(), keys.end(), out.begin(), _1 % 2 == 1, queue);
        };
        const double seconds = timer.median(call);
        std::vector<uint32_t> result = read(out);
        result.resize(end - out.begin());
        return {seconds, checksum(result)};
    }

    Measurement sort(const Inputs& inputs, const Timer& timer) const {
        auto original = upload(inputs.keys);
        auto keys = zeros<uint32_t>(inputs.length);
        const auto call = [&] { compute::sort(keys.begin(), keys.end(), queue); };
        const double seconds = timer.median(call, [&] { overwrite(keys, original); });
        return {seconds, checksum(read(keys))};
    }

    Measurement sort_pairs(const Inputs& inputs, const Timer& timer) const {
        auto original_keys = upload(inputs.keys);
        auto original_values = upload(inputs.indices);
        auto keys = zeros<uint32_t>(inputs.length);
        auto values = zeros<uint32_t>(inputs.length);
        const auto call = [&] {
            compute::stable_sort_by_key(keys.begin(), keys.end(), values.begin(), queue);
        };
        const auto restore = [&] {
            overwrite(keys, original_keys);
            overwrite(values, original_values);
        };
        const double seconds = timer.median(call, restore);
        return {seconds, checksum(read(keys)) + " " + checksum(read(values))};
    }

    Measurement assign(const Inputs& inputs, const Timer& timer) const {
        auto x = upload(inputs.steps);
        auto original = upload(inputs.fractions);
        auto y = zeros<float>(inputs.length);
        const auto call = [&] {
            compute::transform(x.begin(), x.end(), y.begin(), y.begin(), 2.0f * _1 + _2, queue);
        };
        const double seconds = timer.median(call, [&] { overwrite(y, original); });
        return {seconds, checksum(read(y))};
    }

    // Threefry is the one engine that fills a vector in a single launch.
    template <class Distribution>
    Measurement random(const Inputs& inputs, const Timer& timer) const {
        compute::threefry_engine<> engine(queue, 1);
        Distribution distribution(0.0f, 1.0f);
        auto out = zeros<float>(inputs.length);
        const auto call = [&] { distribution.generate(out.begin(), out.end(), engine, queue); };
        const double seconds = timer.median(call);
        return {seconds, peer::moments(read(out))};
    }
};

compute::device find_device(const std::string& name) {
    for (const compute::device& device : compute::system::devices()) {
        if (boost::algorithm::trim_copy(device.name()) == name) {
            return device;
        }
    }
    throw std::runtime_error("Boost.Compute finds no device named " + name);
}

peer::Library open_library(const std::string& name) {
    const compute::device device = find_device(name);
    const Rows self{compute::command_queue(compute::context(device), device)};
    const auto row = [self](auto method) {
        return std::bind(method, self, std::placeholders::_1, std::placeholders::_2);
    };
    const peer::Rows rows = {
        {"copy", row(&Rows::copy)},
        {"sum", row(&Rows::sum)},
        {"scan", row(&Rows::scan)},
        {"filter", row(&Rows::filter)},
        {"sort", row(&Rows::sort)},
        {"sort-pairs", row(&Rows::sort_pairs)},
        {"assign", row(&Rows::assign)},
        {"uniform", row(&Rows::random<compute::uniform_real_distribution<float>>)},
        {"normal", row(&Rows::random<compute::normal_distribution<float>>)},
    };
    return {rows, [self] { self.queue.finish(); }};
}

int main(int count, char** arguments) { return peer::run(count, arguments, open_library); }
