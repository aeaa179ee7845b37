// The OpenCL C source that runs some cases.
#pragma once

#include <string>

#include "harness/plan/case.hpp"

namespace clgauge {

// Such as "probe_cos_float4": unique within a program, which has a single flag set.
std::string kernel_name(const Case& what);

// For a case that `is_swept`; call_source.hpp serves the others. One kernel per case, so that no
// call can disturb another's code.
std::string probe_source(const Case& what);

}  // namespace clgauge
