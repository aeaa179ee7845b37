// The OpenCL C source that runs some cases.
#pragma once

#include <string>

#include "harness/model/case.hpp"

namespace clgauge {

// For a case that `is_swept`; call_source.hpp serves the others. One kernel per case, so that no
// call can disturb another's code.
std::string sweep_source(const Case& what);

}  // namespace clgauge
