#include "reference/rule.hpp"

#include <algorithm>
#include <utility>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

void relax(Rule& rule) {
  if (rule.type != &kFloat || !rule.function->relaxed) return;
  rule.relaxed = &*rule.function->relaxed;
  rule.bound = {Bound::Kind::Ulps,
                rule.embedded ? rule.relaxed->embedded_ulps : rule.relaxed->ulps};
  rule.magnitudes = rule.relaxed->magnitudes;
}

std::string_view waiver_for(const Function& function, const Format& type,
                            const Capabilities& device, const BuildOptions& options) {
  const bool before_2_0 = options.language_on(device) < 20;
  if (function.family == Family::Native) {
    return "the accuracy of native_ functions is implementation-defined";
  }
  if (&type == &kDouble && !device.double_precision.supported)
    return "the device does not claim to have doubles";
  if (options.unsafe_math) {
    if (&type != &kFloat) return "the specification bounds relaxed math for float only";
    if (before_2_0) return "relaxed math has no bounds before OpenCL C 2.0";
    if (options.correctly_rounded && function.correctly_rounded_by_option) {
      return "the specification does not say whether relaxed math or correct rounding wins";
    }
  } else if (options.finite_math) {
    return "-cl-finite-math-only alone may void every bound";
  }
  const Bound bound = function.bounds.of(type, device.embedded);
  const bool geometric = function.geometric.has_value();
  if (geometric && device.embedded) return "the embedded profile has no geometric bounds";
  if (geometric && &type == &kHalf && !function.geometric->is_polynomial) {
    return "the half bounds of geometric functions assume a better sqrt than is required";
  }
  if ((geometric || (function.family == Family::Common && bound.kind == Bound::Kind::Ulps)) &&
      device.api_version < 20) {
    return "OpenCL 1.x has no bounds for common and geometric functions";
  }
  if (function.may_round_twice && before_2_0) return "OpenCL C 1.x leaves the rounding of mad open";
  return {};
}

// What the device claims, but no less than API 4.2 demands of every device.
FormatSupport required_support(const Format& type, const Capabilities& device) {
  FormatSupport support = device.of(type);
  if (&type == &kDouble) support.subnormals = true;
  if (&type == &kDouble || (&type == &kFloat && !device.embedded))
    support.infinities = support.rounds_to_nearest = true;
  return support;
}

Rule rule_for(const Function& result, const Format& type, const Capabilities& device,
              const BuildOptions& options) {
  const FormatSupport support = required_support(type, device);
  const bool native = result.family == Family::Native;
  const bool is_operator = result.family == Family::Arithmetic || result.family == Family::Division;

  Rule rule{&result, &type, result.bounds.of(type, device.embedded)};
  rule.embedded = device.embedded;
  rule.magnitudes.high = result.largest_argument;
  rule.ilogb = device.ilogb;
  rule.waiver = waiver_for(result, type, device, options);
  if (options.correctly_rounded && device.correctly_rounded_divide_sqrt &&
      result.correctly_rounded_by_option && &type == &kFloat) {
    rule.bound = {Bound::Kind::CorrectlyRounded};
  }
  if (options.unsafe_math || native) relax(rule);
  if (options.unsafe_math && result.family == Family::Half) {
    if (const Function* const plain = find_function(result.operation); plain->relaxed)
      rule.plain = plain;
  }

  if (!support.rounds_to_nearest) {
    rule.may_round_toward_zero = result.mode_following != ModeFollowing::Never;
    rule.may_round_to_nearest =
        result.mode_following != ModeFollowing::Always &&
        (result.mode_following != ModeFollowing::InFloat || &type == &kHalf);
  }
  rule.may_round_toward_zero |=
      options.fpc && (result.family == Family::Arithmetic || result.operation == "fma");
  rule.flushes = !support.subnormals || (options.denorms_are_zero && &type != &kHalf) ||
                 result.family == Family::Half || native;
  rule.ignores_zero_sign = options.no_signed_zeros || native;
  rule.zero_may_be_positive = device.embedded && is_operator && &type == &kFloat;
  rule.edges_bind = !options.unsafe_math && !native;
  rule.assumes_finite =
      !rule.edges_bind || options.finite_math ||
      (!support.infinities && (is_operator || &type == &kHalf || result.truth == nullptr));
  return rule;
}

std::string_view table_name(const Rule& rule) {
  if (rule.relaxed != nullptr) return "OpenCL C 7.4, relaxed math";
  if (!rule.embedded) return "OpenCL C 7.4, full profile";
  return rule.type == &kDouble ? "SPIR-V environment, embedded profile"
                               : "OpenCL C 7.4, embedded profile";
}

std::string relaxed_bound_text(const Rule& rule) {
  const Relaxed& row = *rule.relaxed;
  if (row.ulps_per_x != 0)
    return formatted("within {} + floor(|{}x|) ulp", rule.bound.ulps, row.ulps_per_x);
  if (row.derived != nullptr) {
    return formatted("within {} ulp, or the error of the derived form", rule.bound.ulps);
  }
  if (row.absolute == 0) return formatted("within {} ulp", rule.bound.ulps);
  std::string absolute = formatted("absolute error within 2^{}", std::ilogb(row.absolute));
  if (!row.absolute_on.bounded()) return absolute;
  return formatted("{} on [{}, {}], elsewhere within {} ulp", absolute, row.absolute_on.low,
                   row.absolute_on.high, rule.bound.ulps);
}

}  // namespace

Real Rule::tolerance(double x, Real truth) const {
  if (bound.absolute != 0) return bound.absolute;
  Real ulps = bound.ulps;
  if (relaxed != nullptr) {
    if (relaxed->absolute != 0 && relaxed->absolute_on.contains(x)) return relaxed->absolute;
    ulps += relaxed->growth(x);
  }
  return ulps * result_format().ulp(truth);
}

std::string Rule::bound_text() const {
  if (relaxed != nullptr) return relaxed_bound_text(*this);
  if (bound.absolute != 0)
    return formatted("absolute error within {}", decimal_text(bound.absolute));
  switch (bound.kind) {
    case Bound::Kind::Ulps: return formatted("within {} ulp", bound.ulps);
    case Bound::Kind::Exact: return "exact";
    case Bound::Kind::CorrectlyRounded:
      if (function->may_round_twice) return "a correctly rounded fma, or multiply and add";
      return may_round_to_nearest ? "correctly rounded" : "correctly rounded toward zero";
    case Bound::Kind::None: break;
  }
  return "no bound";
}

std::string Rule::citation() const {
  if (relaxed == nullptr && bound != function->bounds.of(*type, embedded)) {
    return formatted("correctly rounded under {} (OpenCL API 5.8.6.2)", kCorrectlyRoundedOption);
  }
  return formatted("{} ({})", bound_text(), table_name(*this));
}

Rules rules_for(const Function& function, const Format& type, const Capabilities& device,
                const BuildOptions& options) {
  Rules rules;
  for (const Function* result : function.results()) {
    rules.push_back(rule_for(*result, type, device, options));
    rules.back().first_result = &function;
  }
  return rules;
}

Rule plain_rule(const Rule& half) {
  Rule rule = half;
  rule.function = rule.first_result = std::exchange(rule.plain, nullptr);
  relax(rule);
  return rule;
}

Rule relaxed_rule(const Function& function, bool embedded) {
  Rule rule{&function, &kFloat, function.bounds.of(kFloat, embedded)};
  rule.embedded = embedded;
  relax(rule);
  return rule;
}

}  // namespace clgauge
