#include "reference/environment.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace clgauge {
namespace {

// Every driver takes these, and they change no rule of a single built-in.
constexpr std::array<std::string_view, 4> kNeutralOptions{"-cl-mad-enable", "-cl-opt-disable", "-w",
                                                          "-Werror"};

std::optional<Version> parse_language(std::string_view word) {
  constexpr std::string_view kPrefix = "-cl-std=CL";
  if (!word.starts_with(kPrefix)) return std::nullopt;
  const std::string_view number = word.substr(kPrefix.size());
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  if (number.size() != 3 || !is_digit(number[0]) || number[1] != '.' || !is_digit(number[2])) {
    return std::nullopt;
  }
  return (number[0] - '0') * 10 + (number[2] - '0');
}

}  // namespace

const FormatSupport& Capabilities::of(const Format& format) const {
  if (&format == &kHalf) return half;
  return &format == &kDouble ? double_precision : single;
}

BuildOptions BuildOptions::parse(std::string_view text) {
  BuildOptions options;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    options.mad_enable |= word == "-cl-mad-enable";
    options.fpc |= word == "--fpc" || word == "-fpc";
    options.fp_relaxed |= word == "--fp-relaxed" || word == "-fp-relaxed";
    if (word == "-cl-fast-relaxed-math") {
      options.fast_relaxed = options.unsafe_math = options.finite_math = true;
    } else if (word == "-cl-unsafe-math-optimizations") {
      options.unsafe_math = true;
    } else if (word == "-cl-finite-math-only") {
      options.finite_math = true;
    } else if (word == "-cl-denorms-are-zero") {
      options.denorms_are_zero = true;
    } else if (word == "-cl-no-signed-zeros") {
      options.no_signed_zeros = true;
    } else if (word == "-cl-single-precision-constant") {
      options.single_constants = true;
    } else if (word == kCorrectlyRoundedOption) {
      options.correctly_rounded = true;
    } else if (const auto language = parse_language(word)) {
      options.language = language;
    } else if (std::ranges::find(kNeutralOptions, word) == kNeutralOptions.end()) {
      options.unknown.push_back(word);
    }
  }
  if (options.unsafe_math) options.allow_unsafe_math();
  return options;
}

Version BuildOptions::language_on(const Capabilities& device) const {
  return language.value_or(std::min(device.languages.back(), 12));
}

Admission admission(const Capabilities& device, const BuildOptions& options) {
  using Duty = Admission::Duty;
  if (options.correctly_rounded && !device.correctly_rounded_divide_sqrt) {
    if (device.api_version < 12) {
      return {Duty::MayRefuse, std::string(kCorrectlyRoundedOption) + " needs OpenCL 1.2"};
    }
    return {Duty::MustRefuse, "the device lacks CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"};
  }
  // -cl-std has no spelling for 1.0.
  if (options.language &&
      (*options.language == 10 || !std::ranges::contains(device.languages, *options.language))) {
    return {Duty::MayRefuse,
            "the device does not offer -cl-std=CL" + version_text(*options.language),
            *options.language != 10};
  }
  if (!options.unknown.empty()) {
    return {Duty::MayRefuse, "a driver need not accept " + options.unknown.front()};
  }
  return {};
}

bool must_refuse(const Capabilities& device, std::string_view options) {
  return admission(device, BuildOptions::parse(options)).duty == Admission::Duty::MustRefuse;
}

std::string version_text(Version version) {
  return std::to_string(version / 10) + "." + std::to_string(version % 10);
}

}  // namespace clgauge
