// The formulas that relaxed math may use in place of a function (OpenCL C 7.4), on intervals.
#pragma once

#include "reference/function.hpp"

namespace clgauge {

Interval hull(const Interval& a, const Interval& b);

// Float operations, each widened by its relaxed bound. Once an operation leaves its domain or
// overflows, nothing bounds the formula and the result is kEverything.
class DerivedArithmetic {
 public:
  explicit DerivedArithmetic(bool embedded) : embedded_(embedded) {}

  [[nodiscard]] Interval add(const Interval& a, const Interval& b) const;
  [[nodiscard]] Interval multiply(const Interval& a, const Interval& b) const;
  [[nodiscard]] Interval divide(const Interval& a, const Interval& b) const;
  // `value` computes the row `name`, and must be monotonic across `x`.
  [[nodiscard]] Interval apply(std::string_view name, double (*value)(double),
                               const Interval& x) const;
  // For a row that has a derived form of its own: that form, or the row's bound.
  [[nodiscard]] Interval apply_either(std::string_view name, double value, const Call& call) const;

 private:
  bool embedded_;
};

namespace derived {

using Form = Interval(const DerivedArithmetic&, const Call&);

Form acosh, acospi, asinh, asinpi, atan2, atan2pi, atanh, atanpi, cbrt, cosh, exp10, expm1, log1p,
    pow, pown, rootn, sinh, tan, tanh, tanpi;

}  // namespace derived
}  // namespace clgauge
