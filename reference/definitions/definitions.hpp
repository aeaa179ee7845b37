// The rows of the function table that are given by a Definition, a family to a file.
#pragma once

#include "reference/overload.hpp"

namespace clgauge {

std::vector<Definition> constant_definitions();
std::vector<Definition> conversion_definitions();
std::vector<Definition> geometric_definitions();
std::vector<Definition> integer_definitions();
std::vector<Definition> relational_definitions();

}  // namespace clgauge
