// A case: one built-in at one type and width, or one whole kernel, under one flag set.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "reference/overload.hpp"

namespace clgauge {

inline constexpr std::array<std::size_t, 6> kWidths{1, 2, 3, 4, 8, 16};

enum class CaseKind : std::uint8_t { Builtin, Literal, Kernel, Check };

// Indexed by CaseKind; each starts the ids of its cases.
inline constexpr auto kKindNames =
    std::to_array<std::string_view>({"builtin", "literal", "kernel", "check"});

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
  // Of a built-in's case that exists.
  [[nodiscard]] Overload overload() const { return find_overload(*function, *type, width).value(); }
  // Whether it gets a kernel of its own and the screen, rather than being judged call by call.
  [[nodiscard]] bool is_swept() const {
    return kind == CaseKind::Builtin && function->is_screened(*type);
  }
};

// What suites and --family call a function's group at one type, such as "math" or "integer".
// Empty if it has no overload of that type.
std::string_view family_of(const Function& function, const Format& type);

// Each takes a name in any letter case, and throws UsageError if there is no such thing.
Case parse_case_id(std::string_view id);
// A function and its variants, such as `ldexp.scalar`; or all that match a glob.
std::vector<const Function*> parse_functions(std::string_view name);
const Format* parse_type(std::string_view name);
std::size_t parse_width(std::string_view text);
std::string_view parse_family(std::string_view name);
// `builtin` or `literal`.
CaseKind parse_kind(std::string_view name);

bool is_glob(std::string_view text);
bool matches_glob(const std::string& glob, const std::string& text);

}  // namespace clgauge
