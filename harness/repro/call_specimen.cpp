#include "harness/repro/call_specimen.hpp"

#include <algorithm>
#include <format>

#include "harness/inputs/literals.hpp"
#include "harness/judge/yardstick.hpp"
#include "harness/kernel/kernel_example.hpp"
#include "harness/report/evidence.hpp"
#include "reference/derived.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostChecks = 16;
constexpr std::array kOperandNames{"x", "y", "z"};
constexpr std::array kResultNames{"results", "seconds"};

evaluator::Scalar scalar_of(const Format& format) {
  return {static_cast<std::uint8_t>(8 * format.bytes), !format.is_integer(),
          format.kind == Format::Kind::Signed};
}

const LaneOperands& operands_at(const CallSample& sample, std::size_t element) {
  const SampleCall& call = sample.calls[element / sample.work_items];
  return call.operands[element % sample.work_items % call.operands.size()];
}

std::string call_text(const CallRule& rule, const SampleCall& call) {
  const Overload& overload = rule.overload();
  Literals literals = call.unsuffixed;
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (call.is_literal[i] && literals[i].empty())
      literals[i] = literal_text(rule, i, call.operands.front());
  }
  return written_out(overload, literals);
}

bool comes_from_memory(const CallSample& sample, std::size_t operand) {
  return std::ranges::any_of(sample.calls,
                             [&](const SampleCall& call) { return !call.is_literal[operand]; });
}

std::string statements_of(const CallSample& sample, const CallRule& rule, std::size_t number) {
  const Overload& overload = sample.overload;
  const SampleCall& call = sample.calls[number];
  std::vector<std::string> lines{
      "const size_t i = get_global_id(0)" +
      (number == 0 ? "" : std::format(" + {}", number * sample.work_items))};
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (overload.half_access() == HalfAccess::Load && i == 0) {
      lines.emplace_back("__global const half* x = xs");
    } else if (!call.is_literal[i]) {
      lines.push_back(
          std::format("const {0} {1} = {1}s[i]", overload.operands[i].name(), kOperandNames[i]));
    }
  }
  if (overload.results.size() > 1)
    lines.push_back(overload.results[1].name() + " second = seconds[i]");
  if (overload.half_access() == HalfAccess::Store)
    lines.emplace_back("__global half* result = results");
  lines.push_back((overload.half_access() == HalfAccess::Store ? "" : "results[i] = ") +
                  call_text(rule, call));
  if (overload.results.size() > 1) lines.emplace_back("seconds[i] = second");
  return sample.calls.size() == 1 ? std::format("  {};\n", join(lines, ";\n  "))
                                  : std::format("  {{ {}; }}\n", join(lines, "; "));
}

std::string source_of(const CallSample& sample, const CallRule& rule, const std::string& kernel) {
  const Overload& overload = sample.overload;
  std::vector<std::string> parameters;
  parameters.reserve(overload.results.size());
  for (std::size_t r = 0; r < overload.results.size(); ++r) {
    parameters.push_back(std::format(
        "__global {}* {}",
        overload.half_access() == HalfAccess::Store ? "half" : overload.results[r].name(),
        kResultNames[r]));
  }
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (comes_from_memory(sample, i))
      parameters.push_back(std::format(
          "__global const {}* {}s",
          overload.half_access() == HalfAccess::Load ? "half" : overload.operands[i].name(),
          kOperandNames[i]));
  }
  std::string source;
  for (const Format* format : {&kDouble, &kHalf}) {
    if (overload.computes_in(*format))
      source += std::format("#pragma OPENCL EXTENSION cl_khr_fp{} : enable\n", 8 * format->bytes);
  }
  source += std::format("__kernel void {}({}) {{\n", kernel, join(parameters, ", "));
  for (std::size_t number = 0; number < sample.calls.size(); ++number)
    source += statements_of(sample, rule, number);
  return source + "}\n";
}

std::string operands_text(const Overload& overload, const LaneOperands& operands) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const auto& [format, lanes, stride] = overload.operands[i];
    std::vector<std::string> numbers;
    numbers.reserve(lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane)
      numbers.push_back(
          with_decimal(number_text(scalar_of(*format), format->value(operands[lane][i]))));
    texts.push_back(std::format("{} = {}{}{}", kOperandNames[i], lanes > 1 ? "{" : "",
                                join(numbers, ", "), lanes > 1 ? "}" : ""));
  }
  return join(texts, ", ");
}

Specimen specimen_of(const CallSample& sample, const CallRule& rule) {
  const Overload& overload = sample.overload;
  const std::size_t elements = sample.calls.size() * sample.work_items;
  std::string kernel = std::format("probe_{}_{}", overload.function->name,
                                   ValueShape{overload.type, overload.width}.name());
  std::ranges::replace(kernel, '.', '_');
  Specimen specimen{source_of(sample, rule, kernel),
                    kernel,
                    sample.options,
                    {1, {sample.work_items, 1, 1}, {sample.work_group, 1, 1}},
                    {}};
  for (std::size_t r = 0; r < overload.results.size(); ++r) {
    specimen.argument_names.emplace_back(kResultNames[r]);
    specimen.launch.arguments.push_back({elements * overload.results[r].bytes(), {}});
  }
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (!comes_from_memory(sample, i)) continue;
    const ValueShape& shape = overload.operands[i];
    std::vector<std::byte> bytes(elements * shape.bytes());
    for (std::size_t place = 0; place < elements * shape.lanes; ++place)
      shape.format->store(&bytes[place / shape.lanes * shape.bytes()], place % shape.lanes,
                          operands_at(sample, place / shape.lanes)[place % shape.lanes][i]);
    specimen.argument_names.push_back(std::string(kOperandNames[i]) + "s");
    specimen.launch.arguments.push_back({bytes.size(), bytes});
  }
  for (const SampleCall& call : sample.calls) {
    if (specimen.inputs.size() < kMostChecks)
      specimen.inputs.push_back(operands_text(overload, call.operands.front()));
  }
  return specimen;
}

LaneOperands with_subnormals_flushed(const Overload& overload, LaneOperands operands) {
  for (Operands& lane : operands) {
    for (std::size_t i = 0; i < overload.operands.size(); ++i) {
      const Format& format = *overload.operands[i].format;
      if (format.is_subnormal(format.value(lane[i]))) lane[i] &= ~(format.all_bits() / 2);
    }
  }
  return operands;
}

// All that a driver may return once it is fixed, flushing included.
void add_permitted(evaluator::Output& output, const CallRule& rule, const LaneOperands& operands,
                   ResultLane which) {
  const Format& format = *rule.overload().results[which.result].format;
  const auto is_permitted = [&](Real value) {
    return rule.judge(operands, which, format.encode(value)).outcome == Outcome::Permitted;
  };
  for (const LaneOperands& reading :
       {operands, with_subnormals_flushed(rule.overload(), operands)}) {
    const std::optional<Allowed> allowed = rule.allowed(reading, which);
    if (!allowed || (output.real && (reading == operands || !is_permitted(allowed->range.low))))
      continue;
    if (!output.real) output.real = allowed->truth;
    const auto [low, high] = allowed->range;
    if (format.is_integer()) {
      output.choices.push_back({evaluator::Integers{
          format.encode(low), (format.encode(high) - format.encode(low)) & format.all_bits()}});
    } else {
      output.choices.push_back({std::isnan(low)
                                    ? evaluator::Floats::point(kNan)
                                    : evaluator::Floats{format.round(low, Rounding::Up),
                                                        format.round(high, Rounding::Down)}});
    }
  }
  for (const Real other : format.is_integer()
                              ? std::array<Real, 3>{INT32_MIN, -INT32_MAX, INT32_MAX}
                              : std::array<Real, 3>{0.0, -0.0, kNan}) {
    if (is_permitted(other) && !output.permits(format.encode(other)))
      output.choices.push_back({evaluator::Integers{format.encode(other)}});
  }
}

class CallExaminer {
 public:
  CallExaminer(const CallSample& sample, const Capabilities& device)
      : sample_(sample), rule_(sample.overload, device, BuildOptions::parse(sample.options)) {}

  [[nodiscard]] const CallRule& rule() const { return rule_; }

  [[nodiscard]] bool is_valid() const {
    for (const SampleCall& call : sample_.calls) {
      if (call.unsuffixed != Literals{} && !rule_.options().single_constants) return false;
      for (std::size_t place = 0; place < call.operands.size() * sample_.overload.width; ++place) {
        if (!may_pass(call.operands[place / sample_.overload.width],
                      sample_.overload.mixes_lanes() ? 0 : place % sample_.overload.width))
          return false;
      }
    }
    return true;
  }

  Examination operator()(const Readback& readback) const {
    Examination found{{}, rule_.binds() && !sample_.plainly_wrong_only};
    const std::vector<ValueShape>& results = sample_.overload.results;
    for (std::size_t element = 0;
         element < sample_.calls.size() * sample_.work_items && found.wrong.size() < kMostChecks;
         ++element) {
      for (std::size_t r = 0; r < results.size(); ++r) {
        for (std::size_t lane = 0; lane < results[r].lanes; ++lane)
          examine(readback, element, {lane, r}, found);
      }
    }
    return found;
  }

 private:
  // A program may well pass an angle beyond those for which the relaxed table has a bound.
  [[nodiscard]] bool may_pass(const LaneOperands& operands, std::size_t lane) const {
    const Overload& overload = sample_.overload;
    return rule_.admits(operands, lane) ||
           (sample_.plainly_wrong_only && overload.function->relaxed &&
            overload.definition == nullptr && is_moderate(overload, operands, lane, false) &&
            std::isfinite(rule_.allowed(operands, {lane}).value().truth));
  }

  // Both say whether the result is wrong, and then give `output` what would be right.
  bool is_plainly_wrong(const LaneOperands& operands, ResultLane which, Bits got,
                        evaluator::Output& output) const {
    const Outcome outcome = rule_.judge(operands, which, got).outcome;
    if (!may_be_plainly_wrong(outcome, rule_.has_yardstick(which.result)) ||
        !is_moderate(sample_.overload, operands, which.lane, true))
      return false;
    const std::optional<Interval> range = missed_range(rule_, operands, which, got);
    if (!range) return false;
    if (outcome == Outcome::Broken) add_permitted(output, rule_, operands, which);
    if (output.type.floating) {
      const Format& format = output.type.format();
      const Interval wide = outcome == Outcome::Broken ? hull(*range, output.bounds()) : *range;
      output.real = rule_.allowed(operands, which).value().truth;
      output.choices = {{evaluator::Floats{format.round(wide.low, Rounding::Up),
                                           format.round(wide.high, Rounding::Down)}}};
    }
    return !output.choices.empty();
  }

  bool breaks_rule(const LaneOperands& operands, ResultLane which, const Readback& readback,
                   evaluator::Output& output) const {
    const Bits got = bits_at(readback.buffers, output);
    const Outcome outcome = rule_.judge(operands, which, got).outcome;
    if (outcome == Outcome::Unchecked || rule_.open_to_dispute(operands, which.lane) ||
        (outcome != Outcome::Broken && !readback.is_unwritten(output)))
      return false;
    add_permitted(output, rule_, operands, which);
    if (output.choices.empty()) return false;
    // A mended driver need not meet a bound that does not bind.
    if (!rule_.binds() && output.real)
      output.widen(std::max<Real>(std::fabs(*output.real) / 100, 0x1p-10), got);
    return true;
  }

  void examine(const Readback& readback, std::size_t element, ResultLane which,
               Examination& found) const {
    const ValueShape& shape = sample_.overload.results[which.result];
    const LaneOperands& operands = operands_at(sample_, element);
    evaluator::Output output{evaluator::address_of(evaluator::object_of_argument(which.result)) +
                                 element * shape.bytes() + which.lane * shape.format->bytes,
                             scalar_of(*shape.format),
                             static_cast<std::uint32_t>(element),
                             {}};
    if (sample_.plainly_wrong_only
            ? !is_plainly_wrong(operands, which, bits_at(readback.buffers, output), output)
            : !breaks_rule(operands, which, readback, output))
      return;
    if (found.wrong.empty()) found.rule = rule_.citation(operands, which);
    const std::string lane = shape.lanes == 1 ? "" : std::format("lane {} of ", which.lane);
    found.wrong.push_back(
        {std::format("{}{}{}", which.result == 1 ? "the second result in " : "", lane,
                     call_text(rule_, sample_.calls[element / sample_.work_items])) +
             (sample_.work_items > 1 ? std::format(" in work-item {}", element % sample_.work_items)
                                     : ""),
         output});
  }

  CallSample sample_;
  CallRule rule_;
};

}  // namespace

std::optional<Candidate> call_candidate(const CallSample& sample, const Capabilities& device) {
  const auto is_lacking = [&](const Format* format) {
    return sample.overload.computes_in(*format) && !device.may_have(*format);
  };
  if (std::ranges::any_of(kFloatingFormats, is_lacking) ||
      BuildOptions::parse(sample.options).language_on(device) < sample.overload.since())
    return std::nullopt;
  const CallExaminer examiner(sample, device);
  return examiner.is_valid()
             ? std::optional(Candidate{specimen_of(sample, examiner.rule()), examiner})
             : std::nullopt;
}

}  // namespace clgauge
