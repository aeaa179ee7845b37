// Ways to make a kernel's text smaller. Whether a result still compiles is for the caller to see.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgauge {

// Without comments, which may name people, and without #line directives and blank lines. A line
// that ends in a backslash is kept together with the next.
std::vector<std::string> code_lines(const std::string& source);

// A directive that the driver's reading of the source may depend on, though Clang's does not.
bool must_stay(const std::string& line, const std::string& source);

bool enables_extension(const std::string& line);
// Less the directives that only remove or pin a macro that no other line mentions.
std::vector<std::string> without_idle_macros(const std::vector<std::string>& lines);

// If an #if starts at line `first`: the lines with none or one of its branches in its place.
std::vector<std::vector<std::string>> without_conditional(const std::vector<std::string>& lines,
                                                          std::size_t first);

// Nothing if the text does not show that kernel with `count` parameters, as when a macro writes it.
std::optional<std::string> without_parameter(const std::string& source, const std::string& kernel,
                                             std::size_t position, std::size_t count);

// The line with one statement or bracketed part removed, or replaced by a part of itself. Shortest
// first.
std::vector<std::string> simpler_lines(const std::string& line);

}  // namespace clgauge
