// A kernel's argument as users write it, such as x[256].weight=uniform(0,1).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/inputs/random.hpp"
#include "reference/evaluator/scalar.hpp"

namespace clgauge {

// Every method throws UsageError.
struct ValueSpec {
  enum class Kind : std::uint8_t { List, Range, Uniform, Sweep, File, Out, Local };
  Kind kind = Kind::List;
  std::vector<Real> numbers{};  // the list, or the two ends
  std::string path{};

  static ValueSpec parse(const std::string& text);

  // Nothing if there is no end to them.
  [[nodiscard]] std::optional<std::uint64_t> count() const;
  // A list or a range starts again after its last value.
  [[nodiscard]] Bits at(std::uint64_t index, evaluator::Scalar type, Random& random) const;
};

struct ArgumentSpec {
  std::string name;
  std::optional<std::uint64_t> count;
  std::string field;  // such as ".mean.x"; empty for all
  ValueSpec values;

  static ArgumentSpec parse(const std::string& text);
};

// Such as "uint" or "float".
std::string type_name(evaluator::Scalar type);

}  // namespace clgauge
