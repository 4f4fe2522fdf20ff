#pragma once

#include "core/ops/image.h"

#include <opencv2/core.hpp>

namespace auglens {

inline int depthOf(DType dtype) {
    return std::array{CV_8U, CV_16U, CV_32F, CV_64F}[static_cast<int>(dtype)];
}

/// A view of an HW or HWC image, valid while the image lives.
inline cv::Mat matOf(const Image& image) {
    const ImageInfo& info = image.info();
    return {info.height, info.width, CV_MAKETYPE(depthOf(info.dtype), info.channels), image.data(),
            image.rowBytes()};
}

/// Shares the pixels of a matrix whose depth is one of ours.
inline Image imageOf(const cv::Mat& mat) {
    DType dtype = DType::UInt8;
    for (const DType candidate : {DType::UInt16, DType::Float32, DType::Float64})
        if (depthOf(candidate) == mat.depth())
            dtype = candidate;
    return {ImageInfo::of(mat.rows, mat.cols, mat.channels(), dtype),
            std::make_shared<cv::Mat>(mat), mat.data, mat.step};
}

} // namespace auglens
