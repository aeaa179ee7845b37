// A built-in as one row of the function table: its signature, truth and accuracy requirements.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/environment.hpp"
#include "reference/format.hpp"

namespace clgauge {

struct Definition;
struct Rule;
class DerivedArithmetic;

inline constexpr std::size_t kMaxArity = 3;
using Operands = std::array<Bits, kMaxArity>;
using Arguments = std::array<double, kMaxArity>;

// The arguments of one call. Unused ones hold a value that is special in no way.
struct Call {
  static constexpr double kUnused = 3;
  const Format* type;
  Arguments arguments{kUnused, kUnused, kUnused};

  [[nodiscard]] double x() const { return arguments[0]; }
  [[nodiscard]] double y() const { return arguments[1]; }
  [[nodiscard]] double z() const { return arguments[2]; }
};

enum class Operand : std::uint8_t {
  Floating,
  Integer,
  NanCode,  // an unsigned integer as wide as the floating type
};

struct Signature {
  std::size_t arity;
  std::array<Operand, kMaxArity> operands;
  Operand result;
  std::array<bool, kMaxArity> scalar{};  // which arguments are one scalar for all lanes
  bool scalar_second = false;            // the same, where only the second is
  bool operator==(const Signature&) const = default;
};

struct Bound {
  enum class Kind : std::uint8_t { Ulps, CorrectlyRounded, Exact, None, NoOverload };
  Kind kind;
  double ulps = 0;
  double absolute = 0;  // if set, it takes the place of `ulps`
  bool operator==(const Bound&) const = default;
};

struct ProfileBounds {
  Bound full;
  Bound embedded;
};

struct Bounds {
  ProfileBounds single;
  ProfileBounds double_precision;
  ProfileBounds half;

  [[nodiscard]] Bound of(const Format& type, bool embedded) const;
};

// A row of the table for -cl-unsafe-math-optimizations (OpenCL C 7.4), which covers float only.
struct Relaxed {
  double ulps = 0;
  double embedded_ulps = ulps;
  bool grows_with_x = false;  // by floor(|2x|) ulp
  double absolute = 0;
  Interval absolute_on = kEverything;
  Interval magnitudes{0, kInfinity};  // of the arguments; beyond them nothing is promised
  Interval (*derived)(const DerivedArithmetic&, const Call&) = nullptr;
};

enum class Family : std::uint8_t {
  Math,
  Arithmetic,  // + - *
  Division,
  Half,    // half_*
  Native,  // native_*
  Part,    // only ever the second result of another row
  Common,
  Geometric,
  Relational,
  Integer,
  Conversion,
  Constant,
};

// Whether a function rounds toward zero on a device whose default mode that is.
enum class ModeFollowing : std::uint8_t {
  Never,
  Always,
  Perhaps,  // no text says
  InFloat,  // the texts conflict for half, so there it may round either way
};

struct Function {
  std::string name;
  Signature signature;
  Bounds bounds;
  Real (*truth)(const Call&);  // null if `definition` covers all its types
  // Where C99 F.9 or OpenCL C 7.5.1 prescribes the result. A NaN is prescribed everywhere.
  bool (*prescribed)(const Call&) = nullptr;
  // Arguments that programs commonly pass; wrong results here make an unbounded case `suspect`.
  std::array<Interval, kMaxArity> everyday{{{-10, 10}, {-10, 10}, {-10, 10}}};
  std::optional<Relaxed> relaxed{};
  // Settles a result that the bound alone cannot, as when several answers are right.
  std::optional<bool> (*special)(const Rule&, const Call&, double got) = nullptr;
  Family family = Family::Math;
  ModeFollowing mode_following = ModeFollowing::Never;
  bool correctly_rounded_by_option = false;
  bool periodic_in_pi = false;
  Version since = 10;
  double largest_argument = kInfinity;
  std::string expression{};  // in OpenCL C, of x, y, z and &second; by default a plain call
  std::string operation{};   // the row whose mathematics this shares; by default its own name
  std::string second{};      // the row that judges the result returned through a pointer
  // False where the specification leaves the result undefined.
  bool (*domain)(const Call&) = nullptr;
  // What rounding alone costs its defining formula, where that can exceed an absolute bound.
  Real (*formula_error)(const Call&) = nullptr;
  bool reads_nan_bits = false;
  bool returns_a_sign = false;  // whose size no text gives
  // For the types that `truth` does not cover; see overload.hpp.
  std::shared_ptr<const Definition> definition{};

  [[nodiscard]] std::size_t arity() const { return signature.arity; }
  // Whether `truth` and the rules of rule.hpp cover this type.
  [[nodiscard]] bool has_overload(const Format& type) const;
  // Whether the screen does too.
  [[nodiscard]] bool is_screened(const Format& type) const;
  [[nodiscard]] bool is_defined_at(const Call& call) const {
    return domain == nullptr || domain(call);
  }
  [[nodiscard]] const Format& operand_format(std::size_t position, const Format& type) const;
  [[nodiscard]] const Format& result_format(const Format& type) const;
  [[nodiscard]] Call call(const Operands& operands, const Format& type) const;
  [[nodiscard]] bool is_prescribed(const Call& call) const {
    return prescribed != nullptr && prescribed(call);
  }
  // The rows that judge its one or two results.
  [[nodiscard]] std::vector<const Function*> results() const;
};

std::span<const Function> function_table();
// Null if there is no such row.
const Function* find_function(std::string_view name);

}  // namespace clgauge
