// The integer built-ins and operators.
#include "reference/call_rule.hpp"
#include "reference/integers.hpp"
#include "reference/rows/rows.hpp"

namespace clgauge {
namespace {

Function integer_row(const std::string& name, std::size_t arity, Slot::Kind result = {}) {
  const auto allowed = [operation = find_integer_operation(name), result](
                           const CallRule& rule, const LaneOperands& operands,
                           std::size_t lane) -> std::optional<Allowed> {
    const Format& given = *rule.overload().type;
    const Format& returned = *rule.overload().results[0].format;
    const Format& type = result == Slot::Kind::Promoted ? returned : given;
    const auto promoted = [&](Bits bits) { return type.at_ordinal(given.ordinal(bits)); };
    const auto& [x, y, z] = operands[lane];
    const std::optional<Bits> bits =
        operation({static_cast<int>(8 * type.bytes), type.kind == Format::Kind::Signed},
                  promoted(x), promoted(y), z);
    if (!bits) return std::nullopt;
    return Allowed{returned.value(*bits)};
  };
  return {.name = name,
          .signature = {arity, {}, {result}},
          .family = Family::Integer,
          .rule = "the exact result (OpenCL C 6.15.3)",
          .allowed = allowed,
          .types = {kIntegerFormats.begin(), kIntegerFormats.end()}};
}

std::optional<Dispute> beside_open_lane(const CallRule& rule, const LaneOperands& operands,
                                        std::size_t /*lane*/) {
  for (std::size_t lane = 0; lane < rule.overload().width; ++lane) {
    if (!rule.allowed(operands, {lane})) return Dispute::SpoiledLane;
  }
  return std::nullopt;
}

Function operator_row(const std::string& name, const std::string& symbol) {
  Function row = integer_row(name, 2, Slot::Kind::Promoted);
  row.expression = "x " + symbol + " y";
  row.rule = name.starts_with("shift")
                 ? "the exact result, with the count taken modulo the width (OpenCL C 6.5.10)"
                 : "the exact result (OpenCL C 6.5.1)";
  // 6.5.1: a division without a result gives some value, and no exception.
  row.open_result_is_harmless = symbol == "/" || symbol == "%";
  if (row.open_result_is_harmless) row.dispute = beside_open_lane;
  return row;
}

Function since(Version version, Function row) {
  row.since = version;
  return row;
}

Function of_24_bits(Function row) {
  row.types = {&kInt, &kUint};
  return row;
}

Function clamp_row() {
  Function row = since(11, integer_row("clamp", 3));
  row.everyday = kClampedEveryday;
  return row;
}

Function upsample_row() {
  Function row = integer_row("upsample", 2, Slot::Kind::Wider);
  row.signature.operands[1].kind = Slot::Kind::Unsigned;
  std::erase_if(row.types, [](const Format* type) { return type->bytes == kLong.bytes; });
  return row;
}

}  // namespace

std::vector<Function> integer_rows() {
  return {operator_row("add", "+"),
          operator_row("subtract", "-"),
          operator_row("multiply", "*"),
          operator_row("divide", "/"),
          operator_row("remainder", "%"),
          operator_row("shift_left", "<<"),
          operator_row("shift_right", ">>"),
          integer_row("abs", 1, Slot::Kind::Unsigned),
          integer_row("abs_diff", 2, Slot::Kind::Unsigned),
          integer_row("add_sat", 2),
          clamp_row(),
          integer_row("clz", 1),
          since(20, integer_row("ctz", 1)),
          integer_row("hadd", 2),
          of_24_bits(integer_row("mad24", 3)),
          integer_row("mad_hi", 3),
          integer_row("mad_sat", 3),
          integer_row("max", 2),
          integer_row("min", 2),
          of_24_bits(integer_row("mul24", 2)),
          integer_row("mul_hi", 2),
          since(12, integer_row("popcount", 1)),
          integer_row("rhadd", 2),
          integer_row("rotate", 2),
          integer_row("sub_sat", 2),
          upsample_row()};
}

}  // namespace clgauge
