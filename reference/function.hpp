// A built-in as one row of the function table: its signature, truth and accuracy requirements.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/dispute.hpp"
#include "reference/environment.hpp"
#include "reference/format.hpp"

namespace clgauge {

class CallRule;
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

inline constexpr std::size_t kMaxWidth = 16;

// The operands of one call, lane by lane. A scalar operand is repeated in every lane.
using LaneOperands = std::array<Operands, kMaxWidth>;

// For one lane of a result. All three numbers are NaN if it must be one.
struct Allowed {
  Real truth;
  Interval range{truth, truth};  // if both ends are zeros, only their signs are permitted
};

// The type of an operand or a result, given the type of the case.
struct Slot {
  enum class Kind : std::uint8_t {
    Same,
    Signed,    // the integer of that size
    Unsigned,  // likewise
    Wider,     // the integer of twice the size
    Promoted,  // int, for a scalar that is narrower
    Boolean,   // int for a scalar, Signed for a vector
  };
  Kind kind = Kind::Same;
  const Format* format = nullptr;  // if set, it takes the place of `kind`
  bool scalar = false;             // one for all lanes

  // Whether it is of the case's own type.
  [[nodiscard]] bool is_same() const { return kind == Kind::Same && format == nullptr; }
  bool operator==(const Slot&) const = default;
};

struct Signature {
  std::size_t arity;
  std::array<Slot, kMaxArity> operands{};
  Slot result{};

  [[nodiscard]] bool has_scalar_operand() const {
    return std::ranges::any_of(operands, &Slot::scalar);
  }
  [[nodiscard]] bool has_scalar_second() const { return arity == 2 && operands[1].scalar; }
  bool operator==(const Signature&) const = default;
};

struct Bound {
  enum class Kind : std::uint8_t { Ulps, CorrectlyRounded, Exact, None };
  Kind kind = Kind::Exact;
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
  double ulps_per_x = 0;
  double absolute = 0;
  Interval absolute_on = kEverything;
  Interval magnitudes{0, kInfinity};  // of the arguments; beyond them nothing is promised
  Interval (*derived)(const DerivedArithmetic&, const Call&) = nullptr;

  // The ulps that the bound gains at x.
  [[nodiscard]] double growth(double x) const {
    return ulps_per_x == 0 ? 0 : std::floor(std::fabs(ulps_per_x * x));
  }
};

// The bound of a geometric function, which grows with the width (OpenCL C 7.4).
struct GeometricBound {
  struct Line {
    double base;
    double per_lane;
  };

  // In ulps; or, for a polynomial, in roundings of the square of the largest operand.
  Line single;
  Line double_precision = single;
  Line half = single;
  bool is_polynomial = false;
  bool is_fast = false;

  // Nothing for a polynomial.
  [[nodiscard]] std::optional<double> ulps(const Format& type, std::size_t width) const;
  [[nodiscard]] Real tolerance(const Format& type, std::size_t width, Real largest_operand,
                               Real truth) const;
};

// How a function runs between the corners of a box of arguments, which is cut at 0 and at 1 and -1.
enum class Shape : std::uint8_t {
  Unknown,  // so a kernel that calls it on inexact arguments may get anything
  Monotonic,
  Wave,       // bounded by 1, and so is its curvature once scaled
  Tangent,    // rises between poles
  Gamma,      // has one minimum for x > 0
  Power,      // for x < 0, defined only at integers
  Sawtooth,   // rises with x between jumps
  Remainder,  // x - n y, for an n that jumps
  Modulus,    // the same, with the sign of x
  Neighbour,  // of x
  EitherArgument,
};

// How a call meets half values in memory, which needs no support for half arithmetic.
enum class HalfAccess : std::uint8_t { None, Load, Store };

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

// A row has either a `truth` and `bounds`, if its result is one real number, or else an `allowed`.
// A name may have one row for floating types and another for integers.
struct Function {
  std::string name;
  Signature signature;
  Bounds bounds{};
  Real (*truth)(const Call&) = nullptr;
  Shape shape = Shape::Unknown;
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
  bool has_poles = false;  // at the negative integers
  Version since = 10;
  double largest_argument = kInfinity;
  std::string expression{};  // of x, y, z and &second, with # for a width; by default a plain call
  std::string operation{};   // the row whose mathematics this shares; by default its own name
  std::string second{};      // the row that judges the result returned through a pointer
  // False where the specification leaves the result undefined.
  bool (*domain)(const Call&) = nullptr;
  // What rounding alone costs its defining formula, where that can exceed an absolute bound.
  Real (*formula_error)(const Call&) = nullptr;
  bool reads_nan_bits = false;
  bool returns_a_sign = false;   // whose size no text gives
  bool may_round_twice = false;  // as a multiply and an add
  bool is_undefined_below_zero = false;
  bool is_customary_outside_domain = false;  // drivers follow its formula there too
  bool uses_ilogb_macros = false;
  bool tries_unsuffixed_literal = false;  // to show -cl-single-precision-constant at work
  std::string rule{};                     // in words, with its section, where no bound says it

  // Nothing where the specification leaves the result open.
  std::function<std::optional<Allowed>(const CallRule&, const LaneOperands&, std::size_t lane)>
      allowed{};
  std::vector<const Format*> types{};  // for a row with a truth, by default the floating ones
  std::size_t narrowest = 1;
  std::size_t widest = kMaxWidth;
  bool mixes_lanes = false;
  bool open_result_is_harmless = false;  // so a kernel may be given such operands
  HalfAccess half_access = HalfAccess::None;
  bool packed = false;  // three halves in memory take the room of three
  std::optional<GeometricBound> geometric{};
  // Where another reading of the specification leaves open a lane that `allowed` settles.
  std::optional<Dispute> (*dispute)(const CallRule&, const LaneOperands&,
                                    std::size_t lane) = nullptr;

  [[nodiscard]] std::size_t arity() const { return signature.arity; }
  [[nodiscard]] bool has_type(const Format& type) const {
    return std::ranges::contains(types, &type);
  }
  // Whether `truth` and the rules of rule.hpp cover this type.
  [[nodiscard]] bool has_overload(const Format& type) const {
    return truth != nullptr && has_type(type);
  }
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
// The first of that name; null if there is none.
const Function* find_function(std::string_view name);

}  // namespace clgauge
