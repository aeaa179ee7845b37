#include "harness/judge/call_conclusion.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "harness/inputs/literals.hpp"
#include "harness/judge/conclusion.hpp"
#include "harness/judge/disputes.hpp"
#include "harness/judge/example.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

// All but the result that came back.
Example describe_call(const CallCase& of, const CallEvidence& seen) {
  const Overload& overload = of.overload();
  const Literals& literals = of.sites[seen.site].literals;
  Example example =
      describe_operands(overload, std::span(seen.operands).first(overload.width), seen.which.lane);
  example.index = seen.witness.index;
  example.second_result = seen.which.result == 1;
  if (of.task.what.kind == CaseKind::Literal) {
    example.literals.assign(literals.begin(), literals.begin() + std::ssize(overload.operands));
    example.call = written_out(overload, literals);
  }
  const Format& format = *overload.results[seen.which.result].format;
  const std::optional<Allowed> allowed = of.rule.allowed(seen.operands, seen.which);
  if (!allowed) {
    example.expected = "any";
    return example;
  }
  const auto rounded = [&](Real value, Rounding mode) {
    return value_text(format, format.is_integer() ? value : format.round(value, mode));
  };
  const auto& [low, high] = allowed->range;
  example.expected = rounded(low == high ? low : allowed->truth, Rounding::Nearest);
  if (of.rule.binds() && allowed->range != kEverything)
    example.permitted = {rounded(low, Rounding::Up), rounded(high, Rounding::Down)};
  return example;
}

class CallConclusion {
 public:
  CallConclusion(const CallCase& judged, const Capabilities& device)
      : case_(judged),
        device_(device),
        total_(judged.total()),
        tally_(total_.tally),
        result_(result_of(judged.task, tally_)) {}

  CaseResult reach() && {
    result_.bound_ulp = case_.rule.bound_ulps();
    if (tally_.checked == 0) return std::move(result_);
    std::ranges::move(total_.far_off_map.list(kSuspectKinds), std::back_inserter(result_.symptoms));
    if (tally_.failed > 0) {
      explain_failure();
    } else if (total_.is_plainly_wrong()) {
      explain_suspicion();
    } else {
      summarise_accuracy();
    }
    add_disputes(result_, tally_, [&](const Witness& first) { return example(first); });
    return std::move(result_);
  }

 private:
  [[nodiscard]] Example example(const Witness& witness) const {
    Example example = describe_call(case_, case_.evidence(witness));
    const Format& format = *case_.overload().results[witness.result].format;
    example.got = witness.unwritten ? "unwritten" : value_text(format, format.value(witness.got));
    example.ulp = finite_error(witness.error);
    return example;
  }

  [[nodiscard]] std::string citation(const Witness& witness) const {
    const CallEvidence seen = case_.evidence(witness);
    return witness.unwritten ? std::string(kStoresRule)
                             : case_.rule.citation(seen.operands, seen.which);
  }

  void summarise_accuracy() {
    const Witness& largest = tally_.records.largest_error;
    if (largest.exists()) result_.worst = example(largest);
    const std::string_view unbounded = case_.rule.why_unbounded();
    if (unbounded.empty()) result_.rule = case_.rule.citation();
    if (unbounded.empty() && tally_.beyond_bound == 0) return;
    result_.status = Status::Measured;
    result_.reason = unbounded.empty() ? "the derived form has no bound here" : unbounded;
    if (tally_.beyond_bound > 0)
      result_.reason +=
          std::format("; {} beyond the usual bound", counted(tally_.beyond_bound, "result"));
  }

  void explain_suspicion() {
    result_.status = Status::Suspect;
    result_.worst = example(total_.farthest_off);
    result_.reason =
        std::format("{}, but {}", case_.rule.why_unbounded(), plainly_wrong_text(total_.far_off));
    result_.diagnosis = with_circumstances("");
  }

  void explain_failure() {
    result_.status = Status::Fail;
    result_.worst = example(tally_.records.worst_failure);
    result_.rule = citation(tally_.records.worst_failure);
    result_.kinds =
        failure_kinds(tally_.failures, [&](const Witness& first) { return example(first); });
    std::vector<CallEvidence> wrong{case_.evidence(tally_.records.worst_failure)};
    for (const Witness& witness : tally_.failures.witnesses())
      wrong.push_back(case_.evidence(witness));
    std::string cause = diagnose(wrong);
    const bool lanes_are_alike = !case_.overload().mixes_lanes() && case_.sites.size() == 1;
    if (const auto lane = diagnose_single_lane(tally_.failures, case_.overload().width);
        lane && lanes_are_alike)
      cause += (cause.empty() ? "" : "; ") + *lane;
    result_.diagnosis = with_circumstances(cause);
  }

  [[nodiscard]] std::string with_circumstances(std::string cause) const {
    const auto or_plainly = [&] { return cause.empty() ? "results are wrong" : cause; };
    if (case_.right_from_memory) cause = "for literals only, " + or_plainly();
    if (!case_.company.empty()) cause = or_plainly() + "; only in one kernel with " + case_.company;
    return total_.only_solitary ? only_in_solitary_groups(cause) : cause;
  }

  [[nodiscard]] bool all_have(Symptom symptom) const {
    return std::ranges::all_of(tally_.failures.symptoms(), [&](const Failures::OfSymptom& of) {
      return of.count == 0 || &of == &tally_.failures.symptoms()[static_cast<std::size_t>(symptom)];
    });
  }

  [[nodiscard]] bool all_have_operand(const std::vector<CallEvidence>& wrong,
                                      bool (*is_such)(double)) const {
    return std::ranges::all_of(wrong, [&](const CallEvidence& seen) {
      for (std::size_t i = 0; i < case_.overload().operands.size(); ++i) {
        if (is_such(case_.overload().operands[i].format->decode(seen.operands[seen.which.lane][i])))
          return true;
      }
      return false;
    });
  }

  [[nodiscard]] std::string diagnose(const std::vector<CallEvidence>& wrong) const {
    if (all_have(Symptom::Unwritten)) return kNeverWritten;
    if (all_have(Symptom::ZeroSign)) return kOnlyZeroSign;
    if (all_have(Symptom::Subnormal)) return kOnlySubnormals;
    if (all_have_operand(wrong, [](double v) { return std::isnan(v); }))
      return "fails only where an argument is a NaN";
    if (all_have_operand(wrong, [](double v) { return std::isinf(v); }))
      return "fails only where an argument is infinite";
    for (const Function& other : function_table()) {
      if (const auto expression = misread_as(other, wrong)) return "results match " + *expression;
    }
    return "";
  }

  // The other function's expression, if it would have given every one of these results.
  [[nodiscard]] std::optional<std::string> misread_as(
      const Function& function, const std::vector<CallEvidence>& wrong) const {
    constexpr std::size_t kFewestDistinctCalls = 8;
    const Overload& own = case_.overload();
    const std::optional<Overload> other = find_overload(function, *own.type, own.width);
    if (!other || function.family == Family::Part || other->operands != own.operands ||
        other->results != own.results || other->half_access() != own.half_access())
      return std::nullopt;
    const CallRule rule(*other, device_, case_.rule.options());
    if (!rule.why_unbounded().empty()) return std::nullopt;
    std::set<Operands> distinct;
    std::set<Bits> results;
    for (const CallEvidence& seen : wrong) {
      if (rule.judge(seen.operands, seen.which, seen.witness.got).outcome != Outcome::Permitted)
        return std::nullopt;
      distinct.insert(seen.operands[seen.which.lane]);
      results.insert(seen.witness.got);
    }
    // Many floating functions agree on a zero or two by accident.
    if (results.size() <= 2 && !own.results[0].format->is_integer()) return std::nullopt;
    return distinct.size() >= kFewestDistinctCalls ? std::optional(other->expression)
                                                   : std::nullopt;
  }

  const CallCase& case_;
  const Capabilities& device_;
  SiteTally total_;
  const Tally& tally_;
  CaseResult result_;
};

}  // namespace

CaseResult conclude(const CallCase& judged, const Capabilities& device) {
  return CallConclusion(judged, device).reach();
}

Example describe_site(const CallCase& of, std::size_t site) {
  Example example = describe_call(of, {site, of.sites[site].operands, {0}, {}});
  example.got = "nothing";
  return example;
}

}  // namespace clgauge
