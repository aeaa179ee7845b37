// A case: one built-in at one type and width, or one whole kernel, under one flag set.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "reference/function.hpp"

namespace clgauge {

inline constexpr std::array<std::size_t, 6> kWidths{1, 2, 3, 4, 8, 16};

enum class CaseKind : std::uint8_t { Builtin, Kernel, Check };

struct Case {
  const Function* function;
  const Format* type;
  std::size_t width;
  std::string flags;
  CaseKind kind = CaseKind::Builtin;
  std::string kernel{};  // a whole kernel's name; it has no function, type or width

  static Case of_kernel(CaseKind kind, std::string name, std::string flags) {
    return {nullptr, nullptr, 0, std::move(flags), kind, std::move(name)};
  }
  [[nodiscard]] bool is_whole_kernel() const { return !kernel.empty(); }

  // Such as "builtin/cos/float4/fast-relaxed" or "kernel/dct/default".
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
