// The numbers in a text file, as people, spreadsheets and numpy save them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/real.hpp"

namespace clgauge {

// A number as C writes it, with any suffix. Throws UsageError if it overflows.
std::optional<Real> c_number(const std::string& text);

// Row by row, without the lines of a header. `expected` is how many there must be, or 0 if that is
// not known; it settles whether 1,5 is one number or two. Throws UsageError, naming the line, at an
// empty cell and wherever there are two readings.
std::vector<Real> read_number_table(const std::string& bytes, std::size_t expected);

}  // namespace clgauge
