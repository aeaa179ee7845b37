#include "harness/inputs/literals.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "harness/base/lists.hpp"
#include "harness/inputs/special_values.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// Every pair of the first few constants is tried.
constexpr std::size_t kPairedConstants = 6;
constexpr std::size_t kEverydayCalls = 4;

// The constants that optimisers rewrite, the most telling first.
std::vector<Real> rewritten_constants(const Format& format) {
  if (!format.is_integer())
    return {kNan, 0.0, -0.0, kInfinity, 1, -kInfinity, -1, 2, 0.5, 3, 10, -2, -0.5};
  const auto [lowest, highest] = format.limits();
  return {0, 1, -1, lowest, highest, 2, 3, 10, 7, -2, static_cast<Real>(8 * format.bytes)};
}

// Only for calls without an operand from memory, which compilers work out themselves.
std::vector<Real> folded_constants(const Format& format) {
  if (format.is_integer()) return {format.limits().low + 1, format.limits().high - 1};
  return {2.5, -1.5, -3, 100, format.max_finite, format.min_normal, -format.min_subnormal};
}

std::string integer_spelling(const Format& format, Bits bits) {
  const std::string_view suffix = format.bytes == kLong.bytes ? "L" : "";
  const bool narrow = format.bytes < kInt.bytes;
  const std::int64_t value = format.ordinal(bits);
  if (narrow) return formatted("({}){}", format.name, value);
  if (format.kind == Format::Kind::Unsigned) return formatted("{}U{}", bits, suffix);
  // The magnitude of the lowest value has no literal of its type.
  if (format.value(bits) == format.limits().low) return formatted("({}{} - 1)", value + 1, suffix);
  return formatted("{}{}", value, suffix);
}

// The format that a literal for this operand has before it is converted.
const Format& written_format(const CallRule& rule, std::size_t position) {
  const Format& format = *rule.overload().operands[position].format;
  return &format == &kDouble && rule.options().single_constants ? kFloat : format;
}

std::string spelling(const CallRule& rule, std::size_t position, Bits bits) {
  const Format& type = *rule.overload().operands[position].format;
  if (type.is_integer()) return integer_spelling(type, bits);
  const double value = type.decode(bits);
  // Nothing says which bits NAN has.
  if (std::isnan(value) && rule.overload().function->reads_nan_bits) {
    return formatted("as_{}({})", type.name,
                     integer_spelling(integer_format(type.bytes, Format::Kind::Unsigned), bits));
  }
  const bool is_double = &type == &kDouble && std::isfinite(value);
  const bool needs_cast =
      &type != &kFloat && (!is_double || &written_format(rule, position) != &type);
  const std::string cast = needs_cast ? formatted("({})", type.name) : "";
  if (std::isnan(value)) return cast + "NAN";
  if (std::isinf(value)) return cast + (value < 0 ? "-INFINITY" : "INFINITY");
  return formatted("{}{}{}", cast, hex_float(value), is_double ? "" : "f");
}

class LiteralSites {
 public:
  explicit LiteralSites(const CallInputs& inputs)
      : inputs_(inputs), overload_(inputs.rule().overload()), arity_(overload_.operands.size()) {}

  std::vector<CallSite> list() && {
    if (inputs_.sampler().range_is_empty()) return {};
    add_folded_calls(constant_tuples(), false);
    std::vector<Operands> everyday;
    everyday.reserve(std::max(kEverydayCalls, overload_.width));
    for (std::size_t i = 0; i < std::max(kEverydayCalls, overload_.width); ++i)
      everyday.push_back(spellable(inputs_.sampler().everyday(i)));
    add_folded_calls(everyday, true);
    for (std::size_t position = 0; position < arity_ && arity_ > 1; ++position)
      add_calls_with_one_literal(position, everyday);
    add_double_without_a_suffix();
    return std::move(sites_);
  }

 private:
  [[nodiscard]] const Format& format(std::size_t position) const {
    return *overload_.operands[position].format;
  }

  [[nodiscard]] Bits spellable(std::size_t position, Bits bits) const {
    if (&written_format(inputs_.rule(), position) == &format(position)) return bits;
    return kDouble.encode(kFloat.round(kDouble.decode(bits)));
  }

  [[nodiscard]] Operands spellable(Operands operands) const {
    for (std::size_t i = 0; i < arity_; ++i) operands[i] = spellable(i, operands[i]);
    return operands;
  }

  [[nodiscard]] std::vector<Bits> constants(std::size_t position, bool folded) const {
    std::vector<Real> values = rewritten_constants(written_format(inputs_.rule(), position));
    if (folded)
      std::ranges::copy(folded_constants(written_format(inputs_.rule(), position)),
                        std::back_inserter(values));
    if (overload_.family() == Family::Conversion)
      std::ranges::copy(conversion_edges(*overload_.results[0].format), std::back_inserter(values));
    std::vector<Bits> list;
    for (const Real value : values) {
      const Bits bits = spellable(position, format(position).encode(value));
      if (inputs_.sampler().in_range(position, bits)) add_if_new(list, bits);
    }
    if (list.empty()) list.push_back(spellable(position, inputs_.sampler().everyday(0)[position]));
    return list;
  }

  [[nodiscard]] std::vector<Operands> constant_tuples() const {
    std::vector<std::vector<Bits>> lists;
    std::size_t longest = 0;
    for (std::size_t i = 0; i < arity_; ++i)
      longest = std::max(longest, lists.emplace_back(constants(i, true)).size());
    std::vector<Operands> tuples;
    const auto add = [&](std::size_t x, std::size_t y) {
      const std::array picks{x, y, x + 2 * y + 1};
      Operands tuple{};
      for (std::size_t i = 0; i < arity_; ++i) tuple[i] = lists[i][picks[i] % lists[i].size()];
      add_if_new(tuples, tuple);
    };
    for (std::size_t k = 0; k < kPairedConstants * kPairedConstants; ++k)
      add(k / kPairedConstants, k % kPairedConstants);
    for (std::size_t k = 0; k < longest; ++k) add(k, longest + 3 - k);
    return tuples;
  }

  // Lane after lane from `first` on, and around again. Scalar operands are the first tuple's.
  [[nodiscard]] LaneOperands in_lanes(std::span<const Operands> tuples, std::size_t first) const {
    LaneOperands operands{};
    for (std::size_t lane = 0; lane < overload_.width; ++lane) {
      for (std::size_t i = 0; i < arity_; ++i) {
        const std::size_t offset = overload_.operands[i].lanes == 1 ? 0 : lane;
        operands[lane][i] = tuples[(first + offset) % tuples.size()][i];
      }
    }
    return operands;
  }

  void add(CallSite site) {
    const bool is_new = !std::ranges::contains(sites_, site.literals, &CallSite::literals);
    if (is_new && inputs_.complete(site)) sites_.push_back(std::move(site));
  }

  void add_folded_call(const LaneOperands& operands, bool everyday) {
    CallSite site{.operands = operands, .varies = false, .everyday = everyday};
    for (std::size_t i = 0; i < arity_; ++i)
      site.literals[i] = literal_text(inputs_.rule(), i, operands);
    add(std::move(site));
  }

  // A vector takes as many tuples as it has lanes.
  void add_folded_calls(std::vector<Operands> tuples, bool everyday) {
    std::erase_if(tuples, [&](const Operands& tuple) {
      return !inputs_.rule().admits(in_lanes({&tuple, 1}, 0), 0);
    });
    for (std::size_t first = 0; first < tuples.size(); first += overload_.width)
      add_folded_call(in_lanes(tuples, first), everyday);
    if (!overload_.mixes_lanes()) return;
    for (const Operands& tuple : tuples | std::views::take(2 * kPairedConstants))
      add_folded_call(in_lanes({&tuple, 1}, 0), everyday);
  }

  [[nodiscard]] CallSite with_one_literal(std::size_t position,
                                          std::span<const Operands> tuples) const {
    CallSite site{.operands = in_lanes(tuples, 0)};
    site.literals[position] = literal_text(inputs_.rule(), position, site.operands);
    site.everyday = std::ranges::all_of(tuples, [&](const Operands& tuple) {
      return overload_.function->everyday[position].contains(
          format(position).value(tuple[position]));
    });
    return site;
  }

  // Optimisers look for vectors that hold one constant throughout. The last two have several.
  void add_calls_with_one_literal(std::size_t position, const std::vector<Operands>& everyday) {
    std::vector<Operands> tuples;
    for (const Bits bits : constants(position, false)) {
      tuples.emplace_back()[position] = bits;
      add(with_one_literal(position, {&tuples.back(), 1}));
    }
    add(with_one_literal(position, std::span(tuples).subspan(tuples.size() / 2)));
    add(with_one_literal(position, everyday));
  }

  // Whether -cl-single-precision-constant rounds a literal is asked once, of multiplication.
  void add_double_without_a_suffix() {
    constexpr double kInexactAsFloat = 0.1;
    if (!overload_.function->tries_unsuffixed_literal ||
        &written_format(inputs_.rule(), 1) == &format(1))
      return;
    const Operands rounded{0, kDouble.encode(kFloat.round(kInexactAsFloat))};
    if (!inputs_.sampler().in_range(1, rounded[1])) return;
    CallSite site = with_one_literal(1, {&rounded, 1});
    site.literals[1] = decimal_text(kInexactAsFloat);
    add(std::move(site));
  }

  const CallInputs& inputs_;
  const Overload& overload_;
  std::size_t arity_;
  std::vector<CallSite> sites_;
};

}  // namespace

std::string literal_text(const CallRule& rule, std::size_t position, const LaneOperands& operands) {
  const ValueShape& shape = rule.overload().operands[position];
  std::vector<std::string> lanes;
  lanes.reserve(shape.lanes);
  for (std::size_t lane = 0; lane < shape.lanes; ++lane)
    lanes.push_back(spelling(rule, position, operands[lane][position]));
  if (shape.lanes == 1) return lanes.front();
  if (std::ranges::count(lanes, lanes.front()) == std::ssize(lanes)) lanes.resize(1);
  return formatted("({})({})", shape.name(), join(lanes, ", "));
}

std::vector<CallSite> literal_sites(const CallInputs& inputs) {
  return LiteralSites(inputs).list();
}

std::string written_out(const Overload& overload, const Literals& literals) {
  const std::string& expression = overload.expression;
  const auto is_in_name = [&](std::size_t i) {
    return i < expression.size() && (std::isalnum(expression[i]) != 0 || expression[i] == '_');
  };
  std::string text;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const std::size_t position = std::string_view("xyz").find(expression[i]);
    const bool is_literal = position < kMaxArity && !is_in_name(i - 1) && !is_in_name(i + 1) &&
                            !literals[position].empty();
    text += is_literal ? literals[position] : expression.substr(i, 1);
  }
  return text;
}

}  // namespace clgauge
