// Flag sets: names for build options.
#pragma once

#include <string>
#include <string_view>

#include "reference/environment.hpp"

namespace clgauge {

// Stands for the options that the user gave with --options.
inline constexpr std::string_view kCustomFlags = "custom";

// Checks a name such as "fast-relaxed+no-std", and returns it in lower case.
std::string parse_flag_set(std::string_view name);
// Refuses raw options that hold the common misspelling of the correct-rounding option.
void check_custom_options(std::string_view options);

// What the driver is given for a flag set other than `custom`.
std::string build_options(std::string_view flag_set, Version language);

}  // namespace clgauge
