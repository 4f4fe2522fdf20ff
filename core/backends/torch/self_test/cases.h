#pragma once

#include "core/ops/op.h"

#include <string>

/// What a device is tested on. recorded.bin holds the CPU backend's result for each case, in order,
/// as raw little-endian values; the test `devices` checks that it is current.
namespace auglens::selftest {

struct Case {
    std::string name;
    Image input;
    std::vector<Op> ops;
};

/// Smooth ramps, noise and flat patches, the same on every machine.
Image testImage(int height, int width, int channels, DType dtype);
std::vector<Case> cases(int height = 17, int width = 32);

struct Agreement {
    /// In 8-bit levels, or the float equal of those.
    double largestDifference = 0;
    double shareWithinOneLevel = 1;

    bool isGood() const { return shareWithinOneLevel >= 0.999; }
};
/// The images must have the same size and channels.
Agreement compare(const Image& actual, const Image& expected);

} // namespace auglens::selftest
