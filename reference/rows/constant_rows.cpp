// The math constants and limit macros (OpenCL C 6.15.2, 6.15.2.1 and 6.15.3.2), a row for each.
#include <algorithm>
#include <cctype>
#include <numbers>

#include "reference/call_rule.hpp"
#include "reference/rows/rows.hpp"

namespace clgauge {
namespace {

// "Accurate within the precision of the type" admits the value on either side.
Function macro(const std::string& spelling, const Format& type, Real value) {
  const Interval range = type.is_integer() ? Interval{value, value}
                                           : Interval{type.round(value, Rounding::Down),
                                                      type.round(value, Rounding::Up)};
  const auto allowed = [=](const CallRule& rule, const LaneOperands& /*none*/,
                           std::size_t /*lane*/) -> std::optional<Allowed> {
    if (rule.overload().type == &kDouble && rule.options().single_constants) return std::nullopt;
    return Allowed{value, range};
  };
  std::string name = spelling;
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return {.name = name,
          .signature = {0, {}, {}},
          .family = Family::Constant,
          .expression = spelling,
          .rule = range.low < range.high
                      ? "accurate within the precision of its type (OpenCL C 6.15.2.1)"
                      : "the value that the specification lists (OpenCL C 6.15.2, 6.15.3)",
          .allowed = allowed,
          .types = {&type},
          .widest = 1};
}

void add_floating_macros(std::vector<Function>& rows, const Format& type, const std::string& prefix,
                         const std::string& suffix) {
  using namespace std::numbers;
  const auto constants = std::to_array<std::pair<const char*, Real>>({
      {"M_E", e_v<Real>},
      {"M_LOG2E", log2e_v<Real>},
      {"M_LOG10E", log10e_v<Real>},
      {"M_LN2", ln2_v<Real>},
      {"M_LN10", ln10_v<Real>},
      {"M_PI", pi_v<Real>},
      {"M_PI_2", pi_v<Real> / 2},
      {"M_PI_4", pi_v<Real> / 4},
      {"M_1_PI", inv_pi_v<Real>},
      {"M_2_PI", 2 * inv_pi_v<Real>},
      {"M_2_SQRTPI", 2 * inv_sqrtpi_v<Real>},
      {"M_SQRT2", sqrt2_v<Real>},
      {"M_SQRT1_2", sqrt2_v<Real> / 2},
  });
  for (const auto& [name, value] : constants)
    rows.emplace_back(macro(name + suffix, type, value)).since = &type == &kFloat ? 11 : 10;
  rows.push_back(macro(prefix + "_MAX", type, type.max_finite));
  rows.push_back(macro(prefix + "_MIN", type, type.min_normal));
  rows.push_back(macro(prefix + "_EPSILON", type, type.ulp(2)));

  // These are ints, but exist only where their type does.
  const auto add_count = [&](const char* name, double count) {
    Function& row = rows.emplace_back(macro(prefix + name, kInt, count));
    row.types = {&type};
    row.signature.result.format = &kInt;
  };
  add_count("_DIG", std::floor((type.precision - 1) * std::log10(2)));
  add_count("_MANT_DIG", type.precision);
  add_count("_MAX_10_EXP", std::floor(std::log10(type.max_finite)));
  add_count("_MAX_EXP", type.max_exponent + 1);
  add_count("_MIN_10_EXP", std::ceil(std::log10(type.min_normal)));
  add_count("_MIN_EXP", type.min_exponent + 1);
  if (&type != &kDouble) add_count("_RADIX", 2);
}

// Macros for types narrower than int are ints.
void add_limit_macros(std::vector<Function>& rows, const Format& of, const std::string& prefix) {
  const Format& type = of.bytes < kInt.bytes ? kInt : of;
  rows.push_back(macro(prefix + "_MAX", type, of.limits().high));
  if (of.kind == Format::Kind::Signed)
    rows.push_back(macro(prefix + "_MIN", type, of.limits().low));
}

}  // namespace

std::vector<Function> constant_rows() {
  std::vector<Function> rows{macro("MAXFLOAT", kFloat, kFloat.max_finite),
                             macro("HUGE_VALF", kFloat, kInfinity),
                             macro("HUGE_VAL", kDouble, kInfinity),
                             macro("INFINITY", kFloat, kInfinity),
                             macro("CHAR_BIT", kInt, 8),
                             macro("NAN", kFloat, kNan)};
  rows.back().name = "nan.macro";  // `nan` is the function
  add_floating_macros(rows, kFloat, "FLT", "_F");
  add_floating_macros(rows, kDouble, "DBL", "");
  add_floating_macros(rows, kHalf, "HALF", "_H");
  for (const auto& [type, prefix] : {std::pair{&kChar, "CHAR"},
                                     {&kChar, "SCHAR"},
                                     {&kUchar, "UCHAR"},
                                     {&kShort, "SHRT"},
                                     {&kUshort, "USHRT"},
                                     {&kInt, "INT"},
                                     {&kUint, "UINT"},
                                     {&kLong, "LONG"},
                                     {&kUlong, "ULONG"}}) {
    add_limit_macros(rows, *type, prefix);
  }
  return rows;
}

}  // namespace clgauge
