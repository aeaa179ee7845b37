// Makes a kernel of an expression and its variables.
#pragma once

#include "harness/translate/probe.hpp"

namespace clgauge {

// Each text is a variable, 'TYPE NAME=VALUES'. There are at most `samples` work-items. Throws
// UsageError.
KernelProbe expression_probe(const std::string& definitions, const std::string& expression,
                             const std::vector<std::string>& texts, std::uint64_t samples,
                             std::uint64_t seed);

// The variable whose values an argument of that kernel holds.
std::string variable_of(const std::string& parameter);

}  // namespace clgauge
