// What shows in a user's source that puts the kernel at fault, or keeps a driver from being blamed.
#pragma once

#include <set>

#include "harness/cases/kernel/model.hpp"

namespace clgauge {

// The place and Clang's words, if it has proved undefined behaviour in the kernel's own code.
std::optional<std::string> proven_undefined(const KernelModel& model);

// Why a conforming driver with addresses of that size may read the kernel otherwise than the
// reference does, if it may.
std::optional<std::string> other_reading(const KernelModel& model, unsigned address_bits);

bool has_assembly(const Translation& translation);

// Of functions, variables, fields and types, from the debug information.
std::set<std::string> declared_names(const Translation& translation);
// A function that the source defines and OpenCL C has too.
std::optional<std::string> redefined_built_in(const Translation& translation, bool kernels_too);

}  // namespace clgauge
