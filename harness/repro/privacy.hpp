// Keeps the user's and the machine's names out of a bundle.
#pragma once

#include <string>

namespace clgauge {

// Overwrites the home and working folders in place, so that a binary keeps its layout.
std::string without_private_paths(std::string bytes);
// For text that is not code: the user's and the host's name too.
std::string without_private_names(const std::string& text);

// A line for each environment variable that configures a driver.
std::string driver_variables();

}  // namespace clgauge
