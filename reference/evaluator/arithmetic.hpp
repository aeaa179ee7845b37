// The floating-point operations of a program, as one of two ways of doing them.
#pragma once

#include <memory>
#include <span>

#include "reference/evaluator/program.hpp"
#include "reference/evaluator/quick_truth.hpp"

namespace clgauge::evaluator {

using Values = std::array<const Value*, kMaxArity>;

class Arithmetic {
 public:
  Arithmetic() = default;
  Arithmetic(const Arithmetic&) = delete;
  Arithmetic& operator=(const Arithmetic&) = delete;
  virtual ~Arithmetic() = default;

  // For the floating-point opcodes. No operand is unwritten. The marks of the result are only
  // those that this operation adds.
  virtual Value apply(const Instruction& instruction, const Values& operands) = 0;
};

// What a device may do to a kernel under some build options.
struct Licence {
  Capabilities device;
  BuildOptions options;

  static Licence from(const Capabilities& device, std::string_view option_text) {
    return {device, BuildOptions::parse(option_text)};
  }
  [[nodiscard]] bool reorders() const { return options.unsafe_math || options.fp_relaxed; }
  // There, -cl-mad-enable permits any reduced accuracy.
  [[nodiscard]] bool has_inexact_mad() const {
    return options.mad_enable && (device.embedded || device.api_version < 20);
  }
};

// Every result that the licence permits.
std::unique_ptr<Arithmetic> range_arithmetic(const Licence& licence,
                                             Truths truths = Truths::Screened);
// The result in real numbers.
std::unique_ptr<Arithmetic> real_arithmetic();

}  // namespace clgauge::evaluator
