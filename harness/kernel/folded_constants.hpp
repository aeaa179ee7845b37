// Clang rounds a quotient of constants correctly, where a device may be out by the bound of
// division.
#pragma once

#include "harness/kernel/model.hpp"

namespace clgauge {

// Evaluated with that freedom for each float that the source does not spell out, if there is one.
std::optional<KernelModel> with_inexact_quotients(const KernelModel& model);

}  // namespace clgauge
