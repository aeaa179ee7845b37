// The one place that configures the OpenCL headers.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>
#include <string>
// After the C++ header, which sets the version for the C ones.
#include <CL/cl_icd.h>

#include "harness/device/device.hpp"

namespace clgauge {

// Such as "CL_OUT_OF_RESOURCES".
std::string error_name(cl_int status);

inline std::string describe(const cl::Error& error) {
  return std::string(error.what()) + " returned " + error_name(error.err());
}

// No error of the library leaves this folder.
auto checked(const auto& calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    throw DriverError(describe(error), error.err() == CL_INVALID_KERNEL_NAME);
  }
}

}  // namespace clgauge
