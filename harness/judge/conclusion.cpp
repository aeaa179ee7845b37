#include "harness/judge/conclusion.hpp"

#include <algorithm>
#include <format>

#include "harness/judge/diagnosis.hpp"
#include "harness/judge/disputes.hpp"
#include "harness/judge/example.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

class Conclusion {
 public:
  Conclusion(const Task& task, const Rules& rules, const Inputs& inputs, const Tally& tally,
             const Relaunch& relaunch)
      : task_(task),
        rules_(rules),
        inputs_(inputs),
        tally_(tally),
        relaunch_(relaunch),
        result_(result_of(task, tally)) {}

  CaseResult reach() && {
    if (is_bounded() && !rules_[0].varies_by_input()) result_.bound_ulp = rules_[0].largest_ulps();
    if (tally_.checked == 0) return std::move(result_);
    if (tally_.failed > 0) {
      explain_failure();
    } else {
      summarise_accuracy();
      if (!is_bounded()) look_for_plainly_wrong_results();
    }
    add_disputes(result_, tally_, [&](const Witness& first) { return example(first); });
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_bounded() const {
    return rules_[0].binds() && rules_[0].bound.kind != Bound::Kind::None;
  }

  [[nodiscard]] Observation observation(const Witness& witness) const {
    return observe(rules_[witness.result], witness, inputs_.at(witness.index));
  }

  [[nodiscard]] Observation observation(const Output& output, std::size_t result, std::size_t i,
                                        const Operands& operands) const {
    const Rule& rule = rules_[result];
    const bool unwritten = output.is_unwritten(result, i);
    return observe(
        rule,
        {i, result, rule.result_format().load(output.columns[result], i), kUnmeasured, unwritten},
        operands);
  }

  // The aligned run of `count` inputs that holds `index`, as the kernel was given them.
  [[nodiscard]] std::vector<Operands> inputs_around(std::uint64_t index, std::size_t count) const {
    std::vector<Operands> run;
    for (std::uint64_t i = index - index % count; run.size() < count; ++i) {
      run.push_back(inputs_.at(std::min(i, inputs_.size() - 1)));
      const Call call = inputs_.function().call(run.back(), inputs_.type());
      if (rules_[0].assumes_finite &&
          !is_finite(rules_[0], call, rules_[0].function->truth(call))) {
        run.back() = inputs_.stand_in_for(run.back());
      }
    }
    return run;
  }

  [[nodiscard]] Example example(const Witness& witness) const {
    return describe(task_.what.overload(), observation(witness),
                    inputs_around(witness.index, task_.what.width));
  }

  void summarise_accuracy() {
    if (tally_.records.largest_error.exists())
      result_.worst = example(tally_.records.largest_error);
    const Rule& rule = rules_[0];
    if (is_bounded()) result_.rule = rule.citation();
    if (is_bounded() && tally_.beyond_bound == 0) return;
    result_.status = Status::Measured;
    const std::string excess = counted(tally_.beyond_bound, "result");
    if (is_bounded()) {
      result_.reason = std::format("{} beyond {} ulp, where the derived form has no bound", excess,
                                   rule.bound.ulps);
    } else if (rule.binds()) {
      result_.reason = kNoBound;
    } else {
      result_.reason = rule.waiver;
      if (tally_.beyond_bound > 0)
        result_.reason += std::format("; {} not {}", excess, rule.bound_text());
    }
  }

  void look_for_plainly_wrong_results() {
    const std::vector<Operands> everyday = inputs_.everyday();
    const Output& output = relaunch_(everyday);
    for (std::size_t result = 0; result < rules_.size() && result_.status != Status::Suspect;
         ++result) {
      const bool has_yardstick = rules_[result].bound.kind != Bound::Kind::None;
      std::vector<Observation> wrong;
      for (std::size_t i = 0; i < everyday.size(); ++i) {
        const Observation seen = observation(output, result, i, everyday[i]);
        const Outcome outcome = seen.verdict().outcome;
        if (outcome == Outcome::Broken || (outcome == Outcome::Permitted && !has_yardstick &&
                                           is_far_off(seen.got, seen.truth, 0))) {
          wrong.push_back(seen);
        }
      }
      if (4 * wrong.size() >= everyday.size()) consider_suspicion(wrong, everyday);
    }
  }

  void consider_suspicion(const std::vector<Observation>& wrong,
                          const std::vector<Operands>& everyday) {
    const auto far_off = static_cast<std::size_t>(std::ranges::count_if(
        wrong, [](const Observation& seen) { return is_far_off(seen.got, seen.truth); }));
    const std::optional<std::string> misreading = diagnose_misreading(wrong, false);
    const bool plainly_wrong = 4 * far_off >= everyday.size();
    if (!plainly_wrong && !misreading) return;
    result_.status = Status::Suspect;
    result_.diagnosis = misreading.value_or("");
    const std::string_view waiver = rules_[0].binds() ? kNoBound : rules_[0].waiver;
    result_.reason =
        std::format("{}, but {} of {} everyday arguments give a result that {}", waiver,
                    plainly_wrong ? far_off : wrong.size(), everyday.size(),
                    plainly_wrong ? "is off by over 1%" : "fits another formula far better");
    const Observation& worst = *std::ranges::max_element(wrong, {}, [](const Observation& seen) {
      return std::isnan(seen.got) ? kInfinity : std::fabs(seen.got - seen.truth);
    });
    const std::size_t width = task_.what.width;
    result_.worst =
        describe(task_.what.overload(), worst,
                 std::span(everyday).subspan(worst.witness.index / width * width, width));
  }

  void explain_failure() {
    result_.status = Status::Fail;
    result_.worst = example(tally_.records.worst_failure);
    const Observation worst = observation(tally_.records.worst_failure);
    result_.rule = worst.witness.unwritten ? std::string(kStoresRule)
                                           : citation(*worst.rule, worst.call, worst.truth);
    result_.kinds =
        failure_kinds(tally_.failures, [&](const Witness& first) { return example(first); });
    std::vector<Observation> wrong{worst};
    for (const Witness& witness : tally_.failures.witnesses()) {
      if (witness.index != worst.witness.index) wrong.push_back(observation(witness));
    }
    if (!std::ranges::all_of(wrong, is_failure)) {
      throw AuditError("MPFR does not confirm a failure that the screen found in " + result_.id);
    }
    result_.diagnosis = diagnose(wrong);
  }

  static bool is_failure(const Observation& seen) {
    return seen.witness.unwritten || seen.verdict().outcome == Outcome::Broken;
  }

  [[nodiscard]] std::string diagnose(const std::vector<Observation>& wrong) const {
    std::optional<std::string> cause = diagnose_by_symptom(wrong);
    if (!cause) cause = diagnose_misreading(wrong, true);
    if (!cause) cause = diagnose_by_relaunching(wrong);
    if (!cause) cause = diagnose_circumstance(wrong);
    const std::optional<std::string> lane = diagnose_single_lane(tally_.failures, task_.what.width);
    if (cause) return lane ? *cause + "; " + *lane : *cause;
    if (lane) return *lane;
    return diagnose_input_range(tally_.failures, inputs_.function(), inputs_.type()).value_or("");
  }

  // Runs each failure again beside the same neighbours, and then with its input in every lane.
  [[nodiscard]] std::optional<std::string> diagnose_by_relaunching(
      const std::vector<Observation>& wrong) const {
    std::vector<Operands> list;
    for (const Observation& seen : wrong) {
      std::ranges::copy(inputs_around(seen.witness.index, kLaneGroup), std::back_inserter(list));
      list.insert(list.end(), kLaneGroup, seen.operands);
    }
    const Output& output = relaunch_(list);
    const auto failures_in_group = [&](std::size_t group) {
      std::size_t count = 0;
      for (std::size_t k = 0; k < wrong.size(); ++k) {
        const std::size_t i = (2 * k + group) * kLaneGroup + wrong[k].witness.index % kLaneGroup;
        count +=
            is_failure(observation(output, wrong[k].witness.result, i, wrong[k].operands)) ? 1 : 0;
      }
      return count;
    };
    const std::size_t repeated = failures_in_group(0);
    if (repeated == 0) return "the failures do not repeat in a second, smaller launch";
    if (repeated == wrong.size() && task_.what.width > 1 && failures_in_group(1) == 0) {
      return "results depend on the other lanes";
    }
    return std::nullopt;
  }

  const Task& task_;
  const Rules& rules_;
  const Inputs& inputs_;
  const Tally& tally_;
  const Relaunch& relaunch_;
  CaseResult result_;
};

}  // namespace

CaseResult result_of(const Task& task, const Tally& tally) {
  CaseResult result{task.what.id(), Status::Pass,       task.options, tally.checked,
                    tally.failed,   tally.beyond_bound, tally.audited};
  if (tally.records.largest_error.exists()) result.max_ulp = tally.records.largest_error.error;
  result.symptoms = tally.map.list();
  for (std::size_t kind = 0; kind < kSymptomCount; ++kind) {
    const auto symptom = static_cast<Symptom>(kind);
    if (const auto rest = tally.failures.symptoms()[kind].count - tally.map.count(symptom);
        rest > 0)
      result.symptoms.push_back({std::string(name_of(symptom)), {Place::Axis::LaterSamples}, rest});
  }
  if (tally.checked == 0) {
    result.status = Status::Skip;
    result.reason = "under these options no rule covers any of the inputs";
  }
  return result;
}

std::vector<FailureKind> failure_kinds(const Failures& failures,
                                       const std::function<Example(const Witness&)>& describe) {
  std::vector<FailureKind> kinds;
  for (std::size_t kind = 0; kind < kSymptomCount; ++kind) {
    const auto& [count, first] = failures.symptoms()[kind];
    if (count > 0)
      kinds.push_back({std::string(name_of(static_cast<Symptom>(kind))), count, describe(first)});
  }
  return kinds;
}

CaseResult conclude(const Task& task, const Rules& rules, const Inputs& inputs, const Tally& tally,
                    const Relaunch& relaunch) {
  return Conclusion(task, rules, inputs, tally, relaunch).reach();
}

}  // namespace clgauge
