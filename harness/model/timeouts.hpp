// How long one call into a driver may take.
#pragma once

#include <chrono>

namespace clgauge {

using Seconds = std::chrono::duration<double>;

// Compiling can be slow without being a fault: rusticl needs many seconds for sincos of a float16.
struct Timeouts {
  Seconds build{120};  // and a kernel's first launch, in which drivers finish compiling it
  Seconds launch{20};
};

}  // namespace clgauge
