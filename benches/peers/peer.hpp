// What the C++ peers share: their arguments, inputs, timing and checksums.
// ../src/bin/algorithms/peer.rs describes what a peer is given and what it prints.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

inline uint32_t hash(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93;
    return bits >> 32;
}

// The same as in inputs.rs.
struct Inputs {
    size_t length;
    std::vector<uint32_t> keys;
    std::vector<uint32_t> indices;
    std::vector<float> steps;
    std::vector<float> fractions;

    explicit Inputs(size_t length)
        : length(length), keys(length), indices(length), steps(length), fractions(length) {
        for (size_t index = 0; index < length; index++) {
            const uint32_t key = hash(index);
            keys[index] = key;
            indices[index] = index;
            steps[index] = 2.0f * (key >> 28) - 15.0f;
            fractions[index] = (key >> 8) / 16777216.0f;
        }
    }
};

template <class Word> std::string checksum(const std::vector<Word>& words) {
    static_assert(sizeof(Word) == sizeof(uint32_t));
    uint64_t sum = 0;
    for (size_t index = 0; index < words.size(); index++) {
        uint32_t bits;
        std::memcpy(&bits, &words[index], sizeof bits);
        sum += (uint64_t{bits} + 1) * (2 * index + 1);
    }
    return std::to_string(sum);
}

// The means of the numbers, of their squares, and of the products of neighbours.
inline std::string moments(const std::vector<float>& numbers) {
    double sum = 0;
    double squares = 0;
    double products = 0;
    double previous = numbers.back();
    for (const double number : numbers) {
        sum += number;
        squares += number * number;
        products += number * previous;
        previous = number;
    }
    const double count = numbers.size();
    return std::to_string(sum / count) + " " + std::to_string(squares / count) + " " +
           std::to_string(products / count);
}

using Action = std::function<void()>;

// The same rules as in timer.rs.
struct Timer {
    using Clock = std::chrono::steady_clock;

    double seconds;
    Action wait;

    static double since(Clock::time_point start) {
        return std::chrono::duration<double>(Clock::now() - start).count();
    }

    double round(const Action& call, const Action& restore) const {
        restore();
        wait();
        const auto start = Clock::now();
        call();
        wait();
        return since(start);
    }

    bool has_enough(size_t rounds, double elapsed) const {
        return elapsed >= (rounds < 5 ? 5 * seconds : seconds);
    }

    double median(const Action& call, const Action& restore = [] {}) const {
        round(call, restore);
        auto start = Clock::now();
        while (since(start) < seconds / 2) {
            round(call, restore);
        }
        std::vector<double> times;
        start = Clock::now();
        do {
            times.push_back(round(call, restore));
        } while (!has_enough(times.size(), since(start)));
        std::sort(times.begin(), times.end());
        return times[times.size() / 2];
    }
};

struct Measurement {
    double seconds;
    std::string digest;
};

using Rows = std::map<std::string, std::function<Measurement(const Inputs&, const Timer&)>>;

// What a peer has to offer once it has opened the device.
struct Library {
    Rows rows;
    Action wait;
};

// A row that fails doesn't stop the others.
inline void run_row(const Rows& rows, const char* row, const Inputs& inputs, const Timer& timer) {
    try {
        const Measurement result = rows.at(row)(inputs, timer);
        std::printf("%s %.9f %s\n", row, result.seconds, result.digest.c_str());
        std::fflush(stdout);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", row, error.what());
    }
}

inline int run(int count, char** arguments, Library (*open)(const std::string& device)) {
    if (count < 5) {
        std::fprintf(stderr, "usage: %s DEVICE SECONDS LENGTH ROW...\n", arguments[0]);
        return 2;
    }
    try {
        const Library library = open(arguments[1]);
        const Timer timer{std::stod(arguments[2]), library.wait};
        const Inputs inputs(std::stoull(arguments[3]));
        for (int index = 4; index < count; index++) {
            run_row(library.rows, arguments[index], inputs, timer);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

}  // namespace peer
