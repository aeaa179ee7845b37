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

inline constexpr std::string_view kGeneratedPrefix = "generated-";

// How a case is run. A job holds cases of one of these.
enum class Method : std::uint8_t { WholeKernel, Sweep, Calls, Literals };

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
  // Of a built-in's case, such as "probe_cos_float4": unique among those of one flag set.
  [[nodiscard]] std::string kernel_name() const;
  // Whether OpenCL C has this overload.
  [[nodiscard]] bool exists() const;
  // Of a built-in's case that exists.
  [[nodiscard]] Overload overload() const { return find_overload(*function, *type, width).value(); }
  // Whether it gets a kernel of its own and the screen, rather than being judged call by call.
  [[nodiscard]] bool is_swept() const {
    return kind == CaseKind::Builtin && function->is_screened(*type);
  }
  [[nodiscard]] Method method() const {
    if (is_whole_kernel()) return Method::WholeKernel;
    return is_swept()                  ? Method::Sweep
           : kind == CaseKind::Literal ? Method::Literals
                                       : Method::Calls;
  }
};

// Indexed by Family.
inline constexpr auto kFamilyNames = std::to_array<std::string_view>(
    {"math", "operators", "operators", "half-and-native", "half-and-native", "math", "common",
     "geometric", "relational", "integer", "conversion", "constants"});

// What suites and --family call a function's group at one type, such as "math" or "integer".
// Empty if it has no overload of that type.
std::string_view family_of(const Function& function, const Format& type);

}  // namespace clgauge
