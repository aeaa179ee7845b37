// A case: one built-in at one type, width and flag set.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "reference/function.hpp"

namespace clgauge {

inline constexpr std::array<std::size_t, 6> kWidths{1, 2, 3, 4, 8, 16};

struct Case {
  const Function* function;
  const Format* type;
  std::size_t width;
  std::string flags;

  // Such as "builtin/cos/float4/fast-relaxed".
  [[nodiscard]] std::string id() const;
  // Whether OpenCL C has this overload.
  [[nodiscard]] bool exists() const;
};

// Each takes a name in any letter case, and throws UsageError if there is no such thing.
Case parse_case_id(std::string_view id);
// A function and its scalar-operand overload; or all that match a glob.
std::vector<const Function*> parse_functions(std::string_view name);
const Format* parse_type(std::string_view name);
std::size_t parse_width(std::string_view text);

bool is_glob(std::string_view text);
bool matches_glob(const std::string& glob, const std::string& text);

}  // namespace clgauge
