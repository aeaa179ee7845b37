// The relational functions, select and bitselect (OpenCL C 6.15.6).
#include "reference/call_rule.hpp"
#include "reference/integers.hpp"
#include "reference/rows/rows.hpp"

namespace clgauge {
namespace {

constexpr const char* kRelationalRule = "the exact result (OpenCL C 6.15.6)";

bool top_bit(const Format& format, Bits bits) { return bits > format.all_bits() / 2; }

Function relation(const std::string& name, std::size_t arity, bool (*holds)(const Call&)) {
  const auto allowed = [holds](const CallRule& rule, const LaneOperands& operands,
                               std::size_t lane) {
    const Overload& overload = rule.overload();
    const Real if_true = overload.width == 1 ? 1 : -1;
    return Allowed{holds(overload.function->call(operands[lane], *overload.type)) ? if_true : 0};
  };
  return {.name = name,
          .signature = {arity, {}, {Slot::Kind::Boolean}},
          .family = Family::Relational,
          .reads_nan_bits = name == "signbit",
          .rule = "0 if false; if true, 1 for a scalar and -1 for a vector (OpenCL C 6.15.6)",
          .allowed = allowed,
          .types = {kFloatingFormats.begin(), kFloatingFormats.end()}};
}

Function quantifier(const std::string& name) {
  const auto allowed = [all = name == "all"](const CallRule& rule, const LaneOperands& operands,
                                             std::size_t /*lane*/) {
    const Overload& overload = rule.overload();
    std::size_t set = 0;
    for (std::size_t i = 0; i < overload.width; ++i)
      set += top_bit(*overload.type, operands[i][0]) ? 1 : 0;
    return Allowed{set >= (all ? overload.width : 1) ? Real{1} : 0};
  };
  return {.name = name,
          .signature = {1, {}, {.format = &kInt, .scalar = true}},
          .family = Family::Relational,
          .rule = kRelationalRule,
          .allowed = allowed,
          .types = {&kChar, &kShort, &kInt, &kLong},
          .mixes_lanes = true};
}

Allowed selected(const CallRule& rule, const LaneOperands& operands, std::size_t lane) {
  const Format& type = *rule.overload().type;
  const auto& [x, y, z] = operands[lane];
  return {type.value((rule.overload().width == 1 ? z != 0 : top_bit(type, z)) ? y : x)};
}

Allowed selected_by_bit(const CallRule& rule, const LaneOperands& operands, std::size_t lane) {
  static IntegerOperation* const bitselect = find_integer_operation("bitselect");
  const auto& [x, y, z] = operands[lane];
  return {rule.overload().type->value(bitselect({64, false}, x, y, z).value())};
}

Function selection(const std::string& name, Slot::Kind condition) {
  const bool by_bit = condition == Slot::Kind::Same;
  return {.name = name,
          .signature = {3, {{{}, {}, {condition}}}, {}},
          .family = Family::Relational,
          .expression = plain_call(name.substr(0, name.find('.')), 3),
          .reads_nan_bits = by_bit,
          .rule = kRelationalRule,
          .allowed = by_bit ? selected_by_bit : selected,
          .types = {kAllFormats.begin(), kAllFormats.end()}};
}

}  // namespace

std::vector<Function> relational_rows() {
  using Of = const Call&;
  return {
      relation("isequal", 2, [](Of c) { return c.x() == c.y(); }),
      relation("isnotequal", 2, [](Of c) { return c.x() != c.y(); }),
      relation("isgreater", 2, [](Of c) { return c.x() > c.y(); }),
      relation("isgreaterequal", 2, [](Of c) { return c.x() >= c.y(); }),
      relation("isless", 2, [](Of c) { return c.x() < c.y(); }),
      relation("islessequal", 2, [](Of c) { return c.x() <= c.y(); }),
      relation("islessgreater", 2, [](Of c) { return std::islessgreater(c.x(), c.y()); }),
      relation("isordered", 2, [](Of c) { return !std::isunordered(c.x(), c.y()); }),
      relation("isunordered", 2, [](Of c) { return std::isunordered(c.x(), c.y()); }),
      relation("isfinite", 1, [](Of c) { return std::isfinite(c.x()); }),
      relation("isinf", 1, [](Of c) { return std::isinf(c.x()); }),
      relation("isnan", 1, [](Of c) { return std::isnan(c.x()); }),
      relation("isnormal", 1,
               [](Of c) { return std::isnormal(c.x()) && !c.type->is_subnormal(c.x()); }),
      relation("signbit", 1, [](Of c) { return std::signbit(c.x()); }),
      quantifier("any"),
      quantifier("all"),
      selection("bitselect", Slot::Kind::Same),
      selection("select", Slot::Kind::Signed),
      selection("select.unsigned", Slot::Kind::Unsigned),
  };
}

}  // namespace clgauge
