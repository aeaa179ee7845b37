// Lists in braces, as in builtin/cos/{float,double}/default, which keep a baseline short.
#pragma once

#include <string>
#include <vector>

namespace clgauge {

// Throws UsageError if the braces do not pair, or stand for more than a million ids.
std::vector<std::string> expand_braces(const std::string& pattern);

// Patterns that expand to exactly `ids`. Different functions share one only if `across_functions`.
std::vector<std::string> fold_into_braces(const std::vector<std::string>& ids,
                                          bool across_functions);

}  // namespace clgauge
