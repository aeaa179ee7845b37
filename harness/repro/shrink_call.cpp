#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/cases/calls/call_source.hpp"
#include "harness/cases/sweep/sweep_launcher.hpp"
#include "harness/inputs/literals.hpp"
#include "harness/judge/yardstick.hpp"
#include "harness/plan/selection.hpp"
#include "harness/repro/call_candidate.hpp"
#include "harness/repro/shrinkers.hpp"

namespace clgauge {
namespace {

SampleCall sample_call(const CallRule& rule, const Literals& literals,
                       const LaneOperands& operands) {
  SampleCall call{{}, {operands}};
  for (std::size_t i = 0; i < rule.overload().operands.size(); ++i) {
    call.is_literal[i] = !literals[i].empty();
    if (call.is_literal[i] && literals[i] != literal_text(rule, i, operands))
      call.unsuffixed[i] = literals[i];
  }
  return call;
}

SampleCall recorded_call(const CallRule& rule, const Example& example) {
  Literals literals;
  std::copy_n(example.literals.begin(), std::min(example.literals.size(), kMaxArity),
              literals.begin());
  LaneOperands operands{};
  for (std::size_t lane = 0; lane < rule.overload().width; ++lane)
    operands[lane] =
        parse_operands(rule.overload(), lane < example.lane_bits.size() ? example.lane_bits[lane]
                                                                        : example.input_bits);
  return sample_call(rule, literals, operands);
}

// Or else it only fitted another formula.
bool was_plainly_wrong(const CallRule& rule, const SampleCall& call, const Example& example) {
  const std::vector<ValueShape>& results = rule.overload().results;
  const std::size_t result = example.second_result ? results.size() - 1 : 0;
  const ResultLane which{example.lane % results[result].lanes, result};
  return is_moderate(rule.overload(), call.operands[0], which.lane, true) &&
         missed_range(rule, call.operands[0], which,
                      results[result].format->encode(parse_real(example.got)));
}

// The case's own calls, for a fault that has no recorded input or that needs company.
std::vector<SampleCall> all_calls(const CallRule& rule, CaseKind kind, std::size_t work_items,
                                  std::uint64_t seed) {
  const CallInputs inputs(rule, {work_items * rule.overload().width, seed, {}},
                          kind == CaseKind::Literal);
  const std::vector<CallSite> sites =
      kind == CaseKind::Literal ? literal_sites(inputs) : inputs.plain_sites();
  std::vector<SampleCall> calls;
  for (const CallSite& site : sites) {
    SampleCall& call = calls.emplace_back(sample_call(rule, site.literals, site.operands));
    for (std::uint64_t number = 0; number < std::min<std::uint64_t>(inputs.calls(site), work_items);
         ++number) {
      if (LaneOperands operands = site.operands;
          inputs.draw(site, number, operands) != Drawn::Nothing)
        call.operands.push_back(operands);
    }
  }
  return calls;
}

// Small whole numbers, then the value itself with ever more of its leading bits.
std::vector<Bits> simpler_than(const Format& format, Bits bits) {
  const Real value = format.value(bits);
  std::vector<Bits> simpler{format.encode(1), format.encode(2), format.encode(3)};
  for (int kept = 0; kept < 48 && std::isfinite(value) && value != 0; kept = 2 * kept + 1) {
    const Real step = std::ldexp(Real{1}, std::ilogb(value) - kept);
    simpler.push_back(format.encode(std::rint(value / step) * step));
  }
  simpler.erase(std::ranges::find(simpler, bits), simpler.end());
  return simpler;
}

class CallShrinker {
 public:
  CallShrinker(Reducer& reducer, CallSample sample)
      : reducer_(reducer), sample_(std::move(sample)) {}

  bool find_again(const CaseResult& finding, FailureMode symptom, std::uint64_t seed) {
    const Case& what = sample_.what;
    const std::size_t group = what.is_swept() ? kLargestWorkGroup : kCallsWorkGroup;
    // A crash does not say whether it needs work-groups of one, and a device may allow only small
    // ones.
    const auto shows = [&](std::size_t work_items) {
      sample_.work_items = work_items;
      return std::ranges::any_of(
          std::array{group, kCallsWorkGroup, std::size_t{1}}, [&](std::size_t size) {
            sample_.work_group = finding.diagnosis.only_solitary ? 1 : size;
            return !sample_.calls.empty() &&
                   reducer_.start_with(call_candidate(sample_, device()), symptom);
          });
    };
    const CallRule rule(sample_.overload, device(), BuildOptions::parse(sample_.options));
    if (finding.worst) {
      sample_.calls = {recorded_call(rule, *finding.worst)};
      sample_.plainly_wrong_only = finding.status == Status::Suspect &&
                                   was_plainly_wrong(rule, sample_.calls[0], *finding.worst);
      if (shows(group)) return true;
    }
    const std::size_t many = what.kind == CaseKind::Literal ? group : 64 * kCallsWorkGroup;
    std::vector<SampleCall> company = all_calls(rule, what.kind, many, seed);
    if (what.kind != CaseKind::Literal && !company.empty() && !sample_.calls.empty()) {
      company[0].operands[0] = sample_.calls[0].operands[0];
      sample_.calls.clear();
    }
    sample_.calls.insert(sample_.calls.begin(), company.begin(), company.end());
    return shows(many);
  }

  Shrunk shrink() && {
    minimise(sample_.calls, [&](const std::vector<SampleCall>& calls) {
      return change([&](CallSample& next) { next.calls = calls; });
    });
    shrink_work_items();
    for (const std::string& word : words_of(sample_.options))
      change([&](CallSample& next) { next.options = without_option(next.options, word); });
    shrink_width();
    if (sample_.calls.size() == 1 && sample_.calls[0].operands.size() == 1) simplify_operands();
    change([](CallSample& next) { next.expands_macros = true; });
    Shrunk shrunk{
        [sample = sample_](const Capabilities& other, const std::string& options) mutable {
          sample.options = options;
          return call_candidate(sample, other);
        }};
    for (const std::size_t width : kWidths) {
      const std::optional<CallSample> other = width == sample_.overload.width
                                                  ? std::nullopt
                                                  : at_width(width, wrong_lane(), wrong_lane() + 1);
      if (const auto candidate = other ? call_candidate(*other, device()) : std::nullopt)
        shrunk.other_widths.emplace_back(ValueShape{sample_.overload.type, width}.name(),
                                         *candidate);
    }
    return shrunk;
  }

 private:
  [[nodiscard]] const Capabilities& device() const { return reducer_.device().capabilities; }

  bool take(const std::optional<CallSample>& next) {
    if (!next ||
        !reducer_.accepts(call_candidate(*next, device()), next->options == sample_.options))
      return false;
    sample_ = *next;
    return true;
  }

  template <class Edit>
  bool change(Edit edit) {
    CallSample next = sample_;
    edit(next);
    return take(next);
  }

  void shrink_work_items() {
    for (std::size_t number = 0; number < sample_.calls.size(); ++number) {
      minimise(sample_.calls[number].operands, [&](const std::vector<LaneOperands>& operands) {
        return change([&](CallSample& next) { next.calls[number].operands = operands; });
      });
    }
    for (std::size_t items = 1; items < sample_.work_items; items *= 2) {
      change([&](CallSample& next) {
        next.work_items = items;
        next.work_group = std::min(items, next.work_group);
      });
    }
  }

  [[nodiscard]] std::size_t wrong_lane() const {
    const std::vector<Check>& wrong = reducer_.outcome().examination.wrong;
    return wrong.empty() ? 0 : wrong[0].lane;
  }

  // The lane `first`, then the lanes from `second` on.
  [[nodiscard]] std::optional<CallSample> at_width(std::size_t width, std::size_t first,
                                                   std::size_t second) const {
    const std::optional<Overload> overload =
        find_overload(*sample_.overload.function, *sample_.overload.type, width);
    if (!overload) return std::nullopt;
    CallSample other = sample_;
    other.what.width = width;
    other.overload = *overload;
    for (SampleCall& call : other.calls) {
      if (call.unsuffixed != Literals{}) return std::nullopt;
      for (LaneOperands& operands : call.operands) {
        const LaneOperands old = operands;
        for (std::size_t lane = 0; lane < width; ++lane)
          operands[lane] = old[(lane == 0 ? first : second + lane - 1) % sample_.overload.width];
      }
    }
    return other;
  }

  // A lane may go wrong only beside a certain other. A crash does not say which lane it is.
  void shrink_width() {
    const std::size_t lanes = sample_.overload.width;
    const bool knows_lane = !reducer_.outcome().examination.wrong.empty();
    for (const std::size_t width : kWidths) {
      if (width >= lanes) return;
      for (std::size_t start = 0; start < (width == 1 && knows_lane ? 1 : lanes);
           start += std::max<std::size_t>(width - 1, 1)) {
        if (take(
                at_width(width, knows_lane ? wrong_lane() : start, knows_lane ? start : start + 1)))
          return;
      }
    }
  }

  // A literal is left alone, since its very value is what the compiler gets wrong.
  void simplify_operands() {
    for (std::size_t i = 0; i < sample_.overload.operands.size(); ++i) {
      const ValueShape shape = sample_.overload.operands[i];
      for (std::size_t lane = 0; lane < shape.lanes && !sample_.calls[0].is_literal[i]; ++lane) {
        const auto with_value = [&](Bits bits) {
          return change([&](CallSample& next) {
            for (std::size_t each = lane; each < (shape.lanes == 1 ? kMaxWidth : lane + 1); ++each)
              next.calls[0].operands[0][each][i] = bits;
          });
        };
        for (const Bits bits : simpler_than(*shape.format, sample_.calls[0].operands[0][lane][i])) {
          if (with_value(bits)) break;
        }
      }
    }
  }

  Reducer& reducer_;
  CallSample sample_;
};

}  // namespace

std::optional<Shrunk> shrink_call(Reducer& reducer, const Case& what, const CaseResult& finding,
                                  FailureMode symptom, std::uint64_t seed) {
  CallShrinker shrinker(reducer, {what, what.overload(), finding.options, {}});
  if (!shrinker.find_again(finding, symptom, seed)) return std::nullopt;
  Shrunk shrunk = std::move(shrinker).shrink();
  shrunk.diagnosis = finding.diagnosis.text();
  return shrunk;
}

}  // namespace clgauge
