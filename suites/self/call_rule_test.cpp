// Verdicts on whole calls, with expected values written from the specification or taken from the
// host's own arithmetic.
#include <cfenv>
#include <climits>

#include "harness/inputs/literals.hpp"
#include "harness/model/case.hpp"
#include "harness/plan/case_names.hpp"
#include "reference/call_rule.hpp"
#include "reference/integers.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"

namespace clgauge::test {
namespace {

// `id` is such as "dot/float4".
CallRule rule_of(const std::string& id, const std::string& options = kStrict,
                 const Capabilities& device = full_device()) {
  return {parse_case_id("builtin/" + id + "/default").overload(), device,
          BuildOptions::parse(options)};
}

// A list per operand, whose last value fills the remaining lanes.
using Values = std::vector<std::vector<Real>>;

LaneOperands in_lanes(const CallRule& rule, const Values& values) {
  LaneOperands operands{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t lane = 0; lane < rule.overload().width; ++lane) {
      operands[lane][i] = rule.overload().operands[i].format->encode(
          values[i][std::min(lane, values[i].size() - 1)]);
    }
  }
  return operands;
}

Outcome outcome_of(const CallRule& rule, const Values& values, Real got) {
  return rule.judge(in_lanes(rule, values), {0}, rule.overload().results[0].format->encode(got))
      .outcome;
}

struct Known {
  std::string id;
  Values operands;
  Real right;
  Real wrong;
};

TEST_CASE("known calls permit the specified result and refuse a near miss") {
  // clang-format off
  const std::vector<Known> known{
    {"abs/char", {{-128}}, 128, 127}, {"abs_diff/int", {{INT_MIN}, {INT_MAX}}, UINT_MAX, 1},
    {"hadd/int", {{-1}, {0}}, -1, 0}, {"rhadd/ulong", {{ULONG_MAX}, {ULONG_MAX}}, ULONG_MAX, LONG_MAX},
    {"mul_hi/ulong", {{ULONG_MAX}, {ULONG_MAX}}, ULONG_MAX - 1, 0}, {"mul_hi/long", {{LONG_MIN}, {2}}, -1, 1},
    {"mad_sat/ulong", {{ULONG_MAX}, {ULONG_MAX}, {5}}, ULONG_MAX, 6}, {"mad_sat/long", {{LONG_MIN}, {2}, {LONG_MAX}}, LONG_MIN, LONG_MAX},
    {"mad_sat/int", {{65536}, {32768}, {-1}}, INT_MAX, INT_MAX - 1}, {"clz/short", {{0}}, 16, 32}, {"ctz/long", {{0}}, 64, 0},
    {"rotate/ulong", {{3}, {127}}, 0x1p63L + 1, 0}, {"upsample/char", {{-1}, {2}}, -254, 258}, {"mul24/int", {{-8388608}, {2}}, -16777216, 16777216},
    {"divide/int", {{-7}, {2}}, -3, -4}, {"remainder/int", {{-7}, {2}}, -1, 1}, {"add/uint", {{UINT_MAX}, {2}}, 1, UINT_MAX},
    {"shift_left/char", {{1}, {9}}, 512, 2}, {"shift_left/char4", {{1}, {9}}, 2, 0}, {"shift_right/int", {{-8}, {33}}, -4, 0},
    {"divide/char", {{-128}, {-1}}, 128, -128},
    {"isless/double", {{1}, {2}}, 1, -1}, {"isless/double2", {{1}, {2}}, -1, 1}, {"isnotequal/half", {{kNan}, {kNan}}, 1, 0},
    {"islessgreater/float", {{kNan}, {1}}, 0, 1}, {"isnormal/float", {{0x1p-127}}, 0, 1}, {"signbit/float", {{-0.0}}, 1, 0},
    {"any/int4", {{1, 1, -1, 1}}, 1, -1}, {"all/int4", {{-1, -1, -1, 1}}, 0, 1},
    {"select/float", {{5}, {6}, {1}}, 6, 5}, {"select/float2", {{5}, {6}, {1}}, 5, 6}, {"bitselect/float", {{2}, {-1}, {-0.0}}, -2, 2},
    {"convert_int/float", {{-2.9}}, -2, -3}, {"convert_int_rte/float", {{2.5}}, 2, 3}, {"convert_uchar_rtp/half", {{0x1p-24}}, 1, 0},
    {"convert_long_sat/double", {{0x1p63}}, LONG_MAX, LONG_MIN}, {"convert_uint_sat_rtn/float", {{-0.5}}, 0, UINT_MAX},
    {"convert_ushort/int", {{-1}}, 65535, 0}, {"convert_char_sat/ulong", {{ULONG_MAX}}, 127, -1},
    {"convert_float/long", {{0x1p62L + 0x1p38L + 1}}, 0x1p62 + 0x1p39, 0x1p62}, {"convert_half_rtz/uint", {{70000}}, 65504, kInfinity},
    {"convert_float_rtp/double", {{-0x1p-200}}, -0.0, 0.0}, {"vstore_half/double", {{1 + 0x1p-11 + 0x1p-40}}, 1 + 0x1p-10, 1},
    {"vload_half/float", {{0x1p-24}}, 0x1p-24, 0},
    {"dot/float2", {{1, 1}, {1, -1}}, 0x3p-23, 0x4p-23}, {"cross/float3", {{0, 1, 0}, {0, 0, 1}}, 1, -1},
    {"length/float2", {{0x3p100, 0x4p100}}, 0x5p100, kInfinity}, {"length/double2", {{0x3p-600, 0x4p-600}}, 0x5p-600, 0},
    {"distance/float", {{7}, {4}}, 3 + 0x4p-22, 3 + 0x5p-22}, {"normalize/float3", {{-0.0}}, -0.0, 0.0},
    {"normalize/float2", {{-kInfinity, 5}}, -1, kNan}, {"normalize/float2", {{1, kNan}}, kNan, 1},
    {"fast_length/float2", {{3, 4}}, 5 + 0x1p-8, 5 + 0x1p-7},
    {"clamp/float", {{kNan}, {1}, {2}}, 1, 2}, {"step/float", {{1}, {1}}, 1, 0}, {"sign/double", {{-0.0}}, -0.0, 0.0},
    {"degrees/float", {{1}}, 57.29578, 57.2958}, {"mix/float", {{0}, {1}, {0.5}}, 0.5009, 0.5011},
    {"mix/float", {{0x1p30}, {0x1p30}, {0.5}}, 0x1p30 + 128, 0x1p30 + 1024}, {"smoothstep/float", {{0}, {4}, {1}}, 0.15625, 0.15627},
    {"dbl_min_10_exp/double", {}, -307, -308}, {"half_dig/half", {}, 3, 4}, {"m_2_sqrtpi/double", {}, 1.1283791670955126, 1.128379167095513},
  };
  // clang-format on
  for (const auto& [id, operands, right, wrong] : known) {
    INFO(id << " giving " << right << " or " << wrong);
    CHECK(outcome_of(rule_of(id), operands, right) == Outcome::Permitted);
    CHECK(outcome_of(rule_of(id), operands, wrong) == Outcome::Broken);
  }
}

TEST_CASE("what the specification leaves open is not checked, and only a division is given it") {
  const auto [id, operands] = GENERATE(table<std::string, Values>({
      {"divide/int", {{1}, {0}}},
      {"remainder/long", {{LONG_MIN}, {-1}}},
      {"add/int", {{INT_MAX}, {1}}},
      {"multiply/ushort", {{65535}, {65535}}},
      {"mul24/uint", {{0x1p24}, {1}}},
      {"clamp/int", {{0}, {2}, {1}}},
      {"convert_char/int", {{128}}},
      {"convert_uint/float", {{-0.5}}},
      {"max/float", {{kInfinity}, {1}}},
      {"mix/float", {{0}, {1}, {2}}},
      {"smoothstep/float", {{1}, {1}, {0}}},
      {"dot/float2", {{0x1p100}, {0x1p100}}},
      {"fast_normalize/float2", {{0x1p100}}},
  }));
  INFO(id);
  const CallRule rule = rule_of(id);
  CHECK(outcome_of(rule, operands, 7) == Outcome::Unchecked);
  CHECK(rule.admits(in_lanes(rule, operands), 0) ==
        (id.starts_with("div") || id.starts_with("rem")));
}

TEST_CASE("flushing excuses conversions and comparisons, but not the halves in memory") {
  for (const auto& [id, operands, got] : std::vector<std::tuple<std::string, Values, Real>>{
           {"convert_int_rtp/float", {{0x1p-140}}, 0},
           {"convert_float/double", {{-0x1p-140}}, 0},
           {"isequal/float", {{0x1p-140}, {0}}, 1}}) {
    INFO(id);
    CHECK(outcome_of(rule_of(id), operands, got) == Outcome::Broken);
    CHECK(outcome_of(rule_of(id, kFlushing), operands, got) == Outcome::Permitted);
  }
  for (const char* id : {"vstore_half/float", "vload_half/float"}) {
    CHECK(outcome_of(rule_of(id, kFlushing), {{0x1p-20}}, 0) == Outcome::Broken);
    CHECK(outcome_of(rule_of(id, kStrict, bare_device()), {{0x1p-20}}, 0) == Outcome::Permitted);
  }
}

template <class Narrow>
void check_against_promoted_arithmetic() {
  using Limits = std::numeric_limits<Narrow>;
  const auto saturated = [](int value) {
    return std::clamp<int>(value, Limits::min(), Limits::max());
  };
  Random random(Catch::rngSeed(), 0);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::array<Bits, 3> bits{random.bits() % 256, random.bits() % 256, random.bits() % 256};
    const auto [x, y, z] = std::array<int, 3>{Narrow(bits[0]), Narrow(bits[1]), Narrow(bits[2])};
    for (const auto& [name, expected] : std::initializer_list<std::pair<const char*, int>>{
             {"abs_diff", std::abs(x - y)},
             {"add_sat", saturated(x + y)},
             {"sub_sat", saturated(x - y)},
             {"hadd", (x + y) >> 1},
             {"rhadd", (x + y + 1) >> 1},
             {"mul_hi", x * y >> 8},
             {"mad_sat", saturated(x * y + z)},
             {"rotate", std::rotl<std::uint8_t>(x, y & 7)},
             {"clz", std::countl_zero<std::uint8_t>(x)},
             {"shift_right", x >> (y & 7)}}) {
      if (find_integer_operation(name)({8, Limits::is_signed}, bits[0], bits[1], bits[2]) !=
          static_cast<Bits>(expected & 255))
        FAIL(name << " of " << x << ", " << y << ", " << z);
    }
  }
}

TEST_CASE("integer operations agree with the host's on narrow types") {
  check_against_promoted_arithmetic<std::int8_t>();
  check_against_promoted_arithmetic<std::uint8_t>();
}

TEST_CASE("conversions to float agree with the processor in every rounding mode") {
  for (const auto& [suffix, mode] : {std::pair{"_rte", FE_TONEAREST},
                                     {"_rtz", FE_TOWARDZERO},
                                     {"_rtp", FE_UPWARD},
                                     {"_rtn", FE_DOWNWARD}}) {
    for (const std::string type : {"/long", "/ulong", "/double"}) {
      const CallRule rule = rule_of("convert_float" + (suffix + type));
      const CallInputs inputs(rule, {2000, Catch::rngSeed(), {}}, false);
      LaneOperands operands{};
      for (std::uint64_t call = 0; call < inputs.calls({}); ++call) {
        inputs.draw({}, call, operands);
        const volatile Real exact = rule.overload().type->value(operands[0][0]);
        std::fesetround(mode);
        const volatile auto rounded = static_cast<float>(exact);
        std::fesetround(FE_TONEAREST);
        const Bits got = kFloat.encode(rounded);
        if (rule.judge(operands, {0}, got).outcome != Outcome::Permitted ||
            (std::isfinite(rounded) &&
             rule.judge(operands, {0}, got ^ 1U).outcome != Outcome::Broken))
          FAIL(suffix << type << " of " << std::hexfloat << exact);
      }
    }
  }
}

void check_operands_are_admitted(const Overload& overload, const char* options) {
  const CallRule rule(overload, full_device(), BuildOptions::parse(options));
  const CallInputs inputs(rule, {0, Catch::rngSeed(), {}}, true);
  const std::vector<CallSite> sites = literal_sites(inputs);
  CHECK(sites.size() >= 2);
  Random random(Catch::rngSeed(), 0);
  for (const CallSite& site : sites) {
    LaneOperands operands{};
    const auto call = random.between(0, static_cast<std::int64_t>(inputs.calls(site)) - 1);
    if (inputs.draw(site, call, operands) == Drawn::Nothing) continue;
    for (std::size_t lane = 0; lane < (overload.mixes_lanes() ? 1 : overload.width); ++lane) {
      if (!rule.admits(operands, lane))
        FAIL(written_out(overload, site.literals) << ", call " << call);
    }
  }
}

TEST_CASE("every function has literal calls, and none is given what a valid program may not pass") {
  for (const Function* function : parse_functions("*")) {
    for (const Format* type : {&kFloat, &kInt}) {
      const Case what{function, type, 4, "default", CaseKind::Literal};
      if (!what.exists() || function->name == "nan") continue;  // finite math has no use for it
      INFO(what.id());
      check_operands_are_admitted(what.overload(), kRelaxed);
    }
  }
}

}  // namespace
}  // namespace clgauge::test
