// Devices on paper, for testing rules without a driver.
#pragma once

#include "reference/rule.hpp"

namespace clgauge::test {

inline Capabilities full_device() {
  constexpr FormatSupport kAll{true, true, true, true};
  return {30, {10, 11, 12, 30}, false, true, kAll, kAll, kAll, {}};
}

// The least that the embedded profile allows: it flushes, truncates and has no infinities.
inline Capabilities bare_device() {
  Capabilities device = full_device();
  device.embedded = true;
  device.half = device.single = {true, false, false, false};
  return device;
}

inline Capabilities truncating_device() {
  Capabilities device = bare_device();
  device.half = device.single = {true, true, true, false};
  return device;
}

inline constexpr const char* kStrict = "-cl-std=CL3.0";
inline constexpr const char* kRelaxed = "-cl-std=CL3.0 -cl-fast-relaxed-math";
inline constexpr const char* kFlushing = "-cl-std=CL3.0 -cl-denorms-are-zero";

}  // namespace clgauge::test
