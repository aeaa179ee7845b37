// What a rule depends on besides the function: the device's claims and the build options.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/format.hpp"

namespace clgauge {

// Major version times 10, plus minor: OpenCL C 1.2 is 12.
using Version = int;

struct FormatSupport {
  bool supported = false;
  bool subnormals = false;
  bool infinities = false;
  bool rounds_to_nearest = false;
  bool operator==(const FormatSupport&) const = default;
};

// FP_ILOGB0 and FP_ILOGBNAN, as the device's compiler defines them.
struct IlogbMacros {
  int zero;
  int nan;
  bool operator==(const IlogbMacros&) const = default;
};

struct Capabilities {
  Version api_version = 0;
  std::vector<Version> languages;  // OpenCL C versions, oldest first; never empty
  bool embedded = false;
  bool correctly_rounded_divide_sqrt = false;
  FormatSupport half;
  FormatSupport single;
  FormatSupport double_precision;
  std::optional<IlogbMacros> ilogb;  // without them, either legal value is permitted
  bool from_spirv = false;           // programs reach it as SPIR-V, and not as OpenCL C

  [[nodiscard]] const FormatSupport& of(const Format& format) const;
  // FPGA boards run doubles without saying so, so on an embedded device they are tried.
  [[nodiscard]] bool may_have(const Format& format) const {
    return of(format).supported || (embedded && &format == &kDouble);
  }
  bool operator==(const Capabilities&) const = default;
};

inline constexpr std::string_view kCorrectlyRoundedOption =
    "-cl-fp32-correctly-rounded-divide-sqrt";

// The meaning of a build option string, with all that each option implies (API 5.8.6).
struct BuildOptions {
  bool denorms_are_zero = false;
  bool no_signed_zeros = false;
  bool unsafe_math = false;
  bool finite_math = false;
  bool correctly_rounded = false;
  bool single_constants = false;
  bool mad_enable = false;
  bool fast_relaxed = false;
  bool fpc = false;         // for FPGAs: chains keep extra bits, and end rounded toward zero
  bool fp_relaxed = false;  // for FPGAs: chains are reordered
  std::optional<Version> language;
  std::vector<std::string> unknown;  // words that a driver need not accept

  static BuildOptions parse(std::string_view text);
  void allow_unsafe_math() { unsafe_math = denorms_are_zero = no_signed_zeros = mad_enable = true; }
  [[nodiscard]] bool has_fpga_flag() const { return fpc || fp_relaxed; }
  // Without -cl-std, a device compiles the newest OpenCL C 1.x that it has.
  [[nodiscard]] Version language_on(const Capabilities& device) const;
};

// Whether the device has to build a valid program with some options.
struct Admission {
  enum class Duty : std::uint8_t { MustBuild, MayRefuse, MustRefuse };
  Duty duty = Duty::MustBuild;
  std::string reason;
  // It should refuse, but so many programs rely on its leniency that the results matter more.
  bool accepting_is_wrong = false;
};

Admission admission(const Capabilities& device, const BuildOptions& options);
bool must_refuse(const Capabilities& device, std::string_view options);

std::string version_text(Version version);

}  // namespace clgauge
