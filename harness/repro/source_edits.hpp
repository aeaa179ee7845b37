// Ways to make a kernel's text smaller. Whether a result still compiles is for the caller to see.
#pragma once

#include <string>
#include <vector>

namespace clgauge {

// Without comments, which may name people, and without #line directives and blank lines. A line
// that ends in a backslash is kept together with the next.
std::vector<std::string> code_lines(const std::string& source);

// A directive that the driver's reading of the source may depend on, though Clang's does not.
bool must_stay(const std::string& line, const std::string& source);

// The line with one bracketed part removed, or replaced by a part of itself. Shortest first.
std::vector<std::string> simpler_lines(const std::string& line);

}  // namespace clgauge
