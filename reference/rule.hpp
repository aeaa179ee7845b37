// The rule that the specification sets for one function and type, on one device and options.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reference/environment.hpp"
#include "reference/function.hpp"

namespace clgauge {

inline constexpr std::string_view kNoBound = "the specification sets no accuracy bound";

struct Rule {
  const Function* function;
  const Format* type;
  Bound bound;
  const Relaxed* relaxed = nullptr;         // set when that row replaces the ordinary bound
  const Function* plain = nullptr;          // of a half_ function, if relaxed math relaxes that
  Interval magnitudes{0, kInfinity};        // of the arguments that are checked
  const Function* first_result = function;  // the call's, which decides whether it is finite
  bool embedded = false;
  bool may_round_to_nearest = true;
  bool may_round_toward_zero = false;
  bool flushes = false;
  bool ignores_zero_sign = false;
  bool zero_may_be_positive = false;
  bool assumes_finite = false;  // NaNs and infinities, in or out, are the program's fault
  bool edges_bind = true;       // prescribed results admit no error
  std::optional<IlogbMacros> ilogb{};
  // Why the specification promises nothing here. The bound is then only a yardstick.
  std::string_view waiver{};

  bool operator==(const Rule&) const = default;

  [[nodiscard]] bool binds() const { return waiver.empty(); }
  // Under unsafe math it is disputed whether the rules for flushing still hold.
  [[nodiscard]] bool disputes_subnormals() const { return flushes && !edges_bind && binds(); }
  [[nodiscard]] const Format& result_format() const { return function->result_format(*type); }
  [[nodiscard]] bool rounds_once() const {
    return bound.kind == Bound::Kind::CorrectlyRounded || bound.kind == Bound::Kind::Exact;
  }
  // Whether no single number of ulps is the bound; if one is, largest_ulps gives it.
  [[nodiscard]] bool varies_by_input() const {
    if (bound.absolute != 0) return true;
    return relaxed != nullptr &&
           (relaxed->ulps_per_x != 0 || relaxed->absolute != 0 || relaxed->derived != nullptr);
  }
  [[nodiscard]] double largest_ulps() const {
    if (bound.kind != Bound::Kind::CorrectlyRounded) return bound.ulps;
    return may_round_toward_zero ? 1 : 0.5;
  }
  // How far from `truth` a result may lie, under a bound in ulps or an absolute one.
  [[nodiscard]] Real tolerance(double x, Real truth) const;
  [[nodiscard]] std::string bound_text() const;
  // The bound in words, with its section.
  [[nodiscard]] std::string citation() const;
};

// One rule per result of the function.
using Rules = std::vector<Rule>;

Rules rules_for(const Function& function, const Format& type, const Capabilities& device,
                const BuildOptions& options);

// The rule of `half.plain`, which must be set, on the same device and options.
Rule plain_rule(const Rule& half);

// A float operation under the relaxed table, as a step of a derived form.
Rule relaxed_rule(const Function& function, bool embedded);

}  // namespace clgauge
