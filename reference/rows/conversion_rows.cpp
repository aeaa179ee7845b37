// convert_ in all its forms (OpenCL C 6.4.3), and the loads and stores of halves (6.15.7).

#include <algorithm>

#include "reference/call_rule.hpp"
#include "reference/formatting.hpp"
#include "reference/rows/rows.hpp"

namespace clgauge {
namespace {

struct Mode {
  std::string_view suffix;
  std::optional<Rounding> rounding;
};

constexpr auto kModes = std::to_array<Mode>({{"", std::nullopt},
                                             {"_rte", Rounding::Nearest},
                                             {"_rtz", Rounding::TowardZero},
                                             {"_rtp", Rounding::Up},
                                             {"_rtn", Rounding::Down}});

struct Conversion {
  std::optional<Rounding> rounding;
  bool saturates;

  std::optional<Allowed> operator()(const CallRule& rule, const LaneOperands& operands,
                                    std::size_t lane) const {
    const Format& from = *rule.overload().operands[0].format;
    const Format& to = *rule.overload().results[0].format;
    const Bits bits = operands[lane][0];
    return to.is_integer() ? to_integer(from, to, bits)
                           : to_floating(*rule.of_result(), to, from.value(bits));
  }

  [[nodiscard]] std::optional<Allowed> to_integer(const Format& from, const Format& to,
                                                  Bits bits) const {
    const Real value = from.value(bits);
    const Interval limits = to.limits();
    if (limits.contains(value)) {
      if (from.is_integer()) return Allowed{value};
      // Adding zero turns -0 into 0.
      return Allowed{round_to_integer(value, rounding.value_or(Rounding::TowardZero)) + 0};
    }
    if (saturates)
      return Allowed{std::isnan(value) ? 0 : std::clamp(value, limits.low, limits.high)};
    // C99 6.3.1.3: integers wrap into an unsigned type; the rest is the implementation's choice.
    if (!from.is_integer() || to.kind == Format::Kind::Signed) return std::nullopt;
    return Allowed{to.value(to.at_ordinal(from.ordinal(bits)))};
  }

  // 6.4.3.2 and 7.1 disagree about the default on a device that rounds toward zero.
  [[nodiscard]] Allowed to_floating(const Rule& rule, const Format& to, Real value) const {
    const double rounded = to.round(value, rounding.value_or(Rounding::Nearest));
    const double other =
        !rounding && rule.may_round_toward_zero ? to.round(value, Rounding::TowardZero) : rounded;
    return {value, {std::min(rounded, other), std::max(rounded, other)}};
  }
};

std::optional<Dispute> saturated_nan(const CallRule& rule, const LaneOperands& operands,
                                     std::size_t lane) {
  const bool is_nan = std::isnan(rule.overload().operands[0].format->value(operands[lane][0]));
  return is_nan && rule.language() < 31 ? std::optional(Dispute::SaturatedNan) : std::nullopt;
}

Function convert_row(const Format& to, const Mode& mode, bool saturates) {
  const std::string_view saturation = saturates ? "_sat" : "";
  return {.name = formatted("convert_{}{}{}", to.name, saturation, mode.suffix),
          .signature = {1, {}, {.format = &to}},
          .family = Family::Conversion,
          .expression = formatted("convert_{}#{}{}(x)", to.name, saturation, mode.suffix),
          .rule = saturates ? "correctly rounded and clamped, and 0 for a NaN (OpenCL C 6.4.3.3)"
                            : "correctly rounded (OpenCL C 6.4.3)",
          .allowed = Conversion{mode.rounding, saturates},
          .types = {kAllFormats.begin(), kAllFormats.end()},
          .dispute = saturates ? saturated_nan : nullptr};
}

// The type of a load's case is the one that it returns.
Function half_row(HalfAccess access, bool aligned, const Mode& mode) {
  const bool loads = access == HalfAccess::Load;
  const std::string stem = formatted("{}{}_half", loads ? "vload" : "vstore", aligned ? "a" : "");
  const Slot half{.format = &kHalf};
  return {.name = stem + std::string(mode.suffix),
          .signature = {1, {loads ? half : Slot{}}, loads ? Slot{} : half},
          .family = Family::Conversion,
          .expression = formatted("{}#{}({})", stem, mode.suffix, loads ? "i, x" : "x, i, result"),
          .rule = loads ? "exact, subnormals included (OpenCL C 6.15.7, 6.3.1.2)"
                        : "correctly rounded, subnormals included (OpenCL C 6.15.7, 6.3.1.2)",
          .allowed = Conversion{mode.rounding, false},
          .types = loads ? std::vector{&kFloat} : std::vector{&kFloat, &kDouble},
          .narrowest = aligned ? 2U : 1U,
          .half_access = access,
          .packed = !aligned};
}

}  // namespace

std::vector<Function> conversion_rows() {
  std::vector<Function> rows;
  for (const Format* to : kAllFormats) {
    for (const Mode& mode : kModes) {
      rows.push_back(convert_row(*to, mode, false));
      if (to->is_integer()) rows.push_back(convert_row(*to, mode, true));
    }
  }
  for (const bool aligned : {false, true}) {
    rows.push_back(half_row(HalfAccess::Load, aligned, kModes.front()));
    for (const Mode& mode : kModes) rows.push_back(half_row(HalfAccess::Store, aligned, mode));
  }
  return rows;
}

}  // namespace clgauge
