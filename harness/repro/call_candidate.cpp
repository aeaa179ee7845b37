#include "harness/repro/call_candidate.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

#include "harness/base/text.hpp"
#include "harness/cases/calls/call_source.hpp"
#include "harness/cases/kernel/kernel_example.hpp"
#include "harness/cases/sweep/sweep_source.hpp"
#include "harness/inputs/literals.hpp"
#include "harness/judge/conclusion.hpp"
#include "harness/judge/yardstick.hpp"
#include "harness/report/evidence.hpp"
#include "harness/repro/source_edits.hpp"
#include "harness/translate/clang.hpp"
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

Literals literals_of(const CallRule& rule, const SampleCall& call) {
  Literals literals = call.unsuffixed;
  for (std::size_t i = 0; i < rule.overload().operands.size(); ++i) {
    if (call.is_literal[i] && literals[i].empty())
      literals[i] = literal_text(rule, i, call.operands.front());
  }
  return literals;
}

// The templates give each optional parameter a line.
std::string with_lists_joined(const std::string& source) {
  std::string joined;
  for (const std::string& line : code_lines(source)) {
    const bool continues = std::ranges::count(joined, '(') > std::ranges::count(joined, ')');
    if (continues) joined.pop_back();
    joined += (continues ? (joined.ends_with(',') ? " " : "") + trimmed(line) : line) + '\n';
  }
  return joined;
}

// As C, so that no macro of OpenCL's is replaced. Without Clang it stays as it is.
std::string with_macros_expanded(const std::string& source) try {
  static std::map<std::string, std::string> known;
  if (!known.contains(source))
    known[source] =
        with_lists_joined(invoke_clang(source, {"-E", "-P", "-undef", "-x", "c"}).output);
  return known[source];
} catch (const NoClang&) {
  return source;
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
    texts.push_back(formatted("{} = {}{}{}", kOperandNames[i], lanes > 1 ? "{" : "",
                              join(numbers, ", "), lanes > 1 ? "}" : ""));
  }
  return join(texts, ", ");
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
      : sample_(sample), rule_(sample.overload, device, BuildOptions::parse(sample.options)) {
    std::vector<WrittenCall> calls;
    calls.reserve(sample.calls.size());
    for (const SampleCall& call : sample.calls)
      calls.push_back({&sample_.overload, &literals_.emplace_back(literals_of(rule_, call))});
    const Case& what = sample.what;
    layout_ = what.is_swept() ? CallLayout(calls.front()) : CallLayout(calls);
    const std::string source =
        what.is_swept() ? sweep_source(what) : calls_source(what.kernel_name(), calls);
    program_ = {sample.expands_macros ? with_macros_expanded(source) : source, what.kernel_name(),
                sample.options, layout_->launch(sample.work_items, sample.work_group)};
    for (std::size_t call = 0; call < calls.size(); ++call) {
      for (std::size_t item = 0; item < sample.work_items; ++item)
        layout_->store(program_.launch, call, item, operands_at(call, item));
    }
  }

  [[nodiscard]] const TestProgram& program() const { return program_; }

  [[nodiscard]] std::vector<std::string> argument_names() const {
    if (!sample_.what.is_swept()) return {"out", "in"};
    std::vector<std::string> names(kResultNames.begin(),
                                   kResultNames.begin() + std::ssize(sample_.overload.results));
    for (std::size_t i = 0; i < sample_.overload.operands.size(); ++i)
      names.push_back(std::string(kOperandNames[i]) + "s");
    return names;
  }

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

  [[nodiscard]] Examination examine(const Readback& readback) const {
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
  [[nodiscard]] const LaneOperands& operands_at(std::size_t call, std::size_t item) const {
    const std::vector<LaneOperands>& operands = sample_.calls[call].operands;
    return operands[item % operands.size()];
  }

  // A program may well pass an angle beyond those for which the relaxed table has a bound.
  [[nodiscard]] bool may_pass(const LaneOperands& operands, std::size_t lane) const {
    const Overload& overload = sample_.overload;
    return rule_.admits(operands, lane) ||
           (sample_.plainly_wrong_only && overload.function->relaxed &&
            is_moderate(overload, operands, lane, false) &&
            std::isfinite(rule_.truth(operands, {lane})));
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
      output.real = rule_.truth(operands, which);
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
        (outcome != Outcome::Broken && !readback.is_unwritten(element_of(output))))
      return false;
    add_permitted(output, rule_, operands, which);
    if (output.choices.empty()) return false;
    // A mended driver need not meet a bound that does not bind.
    if (!rule_.binds() && output.real)
      output.widen(std::max<Real>(std::fabs(*output.real) * kPlainFraction, 0x1p-10), got);
    return true;
  }

  void examine(const Readback& readback, std::size_t element, ResultLane which,
               Examination& found) const {
    const ValueShape& shape = sample_.overload.results[which.result];
    const std::size_t call = element / sample_.work_items;
    const std::size_t item = element % sample_.work_items;
    const LaneOperands& operands = operands_at(call, item);
    const Element place = layout_->result(program_.launch, call, item, which);
    evaluator::Output output{
        evaluator::address_of(evaluator::object_of_argument(place.argument)) + place.offset,
        scalar_of(*shape.format),
        static_cast<std::uint32_t>(element),
        {}};
    if (sample_.plainly_wrong_only
            ? !is_plainly_wrong(operands, which, bits_at(readback.buffers, output), output)
            : !breaks_rule(operands, which, readback, output))
      return;
    if (found.wrong.empty()) found.rule = rule_.citation(operands, which);
    const std::string lane = shape.lanes == 1 ? "" : formatted("lane {} of ", which.lane);
    found.wrong.push_back({formatted("{}{}{}", which.result == 1 ? "the second result in " : "",
                                     lane, written_out(sample_.overload, literals_[call])) +
                               (sample_.work_items > 1 ? formatted(" in work-item {}", item) : ""),
                           output, which.lane});
  }

  CallSample sample_;
  CallRule rule_;
  std::deque<Literals> literals_;  // of each call
  std::optional<CallLayout> layout_;
  TestProgram program_;
};

}  // namespace

std::optional<Candidate> call_candidate(const CallSample& sample, const Capabilities& device) {
  const auto is_lacking = [&](const Format* format) {
    return sample.overload.computes_in(*format) && !device.may_have(*format);
  };
  if (std::ranges::any_of(kFloatingFormats, is_lacking) ||
      BuildOptions::parse(sample.options).language_on(device) < sample.overload.since())
    return std::nullopt;
  const auto examiner = std::make_shared<const CallExaminer>(sample, device);
  if (!examiner->is_valid()) return std::nullopt;
  Candidate candidate{
      examiner->program(), examiner->argument_names(), {}, [examiner](const Readback& readback) {
        return examiner->examine(readback);
      }};
  for (const SampleCall& call : sample.calls | std::views::take(kMostChecks))
    candidate.inputs.push_back(operands_text(sample.overload, call.operands.front()));
  return candidate;
}

}  // namespace clgauge
