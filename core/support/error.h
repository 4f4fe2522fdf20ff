#pragma once

#include <stdexcept>

namespace auglens {

/// A fault in what the user supplied. The message is complete and fit to show as it is.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace auglens
