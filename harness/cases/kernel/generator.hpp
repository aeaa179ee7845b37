// Kernels made up from a grammar. The name generated-N always stands for the same one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace clgauge {

std::string generated_name(std::uint64_t number);
// From "generated-7" or "generated-1..100". Throws UsageError.
std::vector<std::string> generated_names(std::string_view text);

std::string generated_source(std::string_view name);

}  // namespace clgauge
