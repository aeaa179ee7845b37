#include "harness/judge/conclusion.hpp"

#include <algorithm>
#include <format>

#include "harness/judge/diagnosis.hpp"
#include "harness/judge/disputes.hpp"
#include "harness/judge/example.hpp"
#include "harness/judge/yardstick.hpp"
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
    }
    // A failure of one rule must not hide what is plainly wrong where there is none.
    if (leaves_moderate_arguments_open(rules_[0])) look_for_plainly_wrong_results();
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
    return describe(overload_, observation(witness),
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

  // A tile: the everyday arguments, and then moderate ones.
  [[nodiscard]] std::vector<Operands> with_moderate(std::vector<Operands> list) const {
    for (Random random(0, 0); list.size() < kTileSize;) {
      const std::size_t i = list.size();
      list.push_back(draw_moderate(overload_, random));
      if (inputs_.function().signature.scalar_second) list[i][1] = list[i - i % kLaneGroup][1];
    }
    return list;
  }

  // Those that the screen does not show to be close, which spares an honest driver MPFR.
  [[nodiscard]] std::vector<Observation> doubtful_results(const std::vector<Operands>& list,
                                                          const Output& output,
                                                          std::size_t result) const {
    const Rule& rule = rules_[result];
    constexpr std::size_t kColumn = kTileSize * sizeof(Bits);
    std::vector<std::byte> tile(kMaxArity * kColumn);
    const WritableColumns columns{tile.data(), &tile[kColumn], &tile[2 * kColumn]};
    for (std::size_t i = 0; i < kTileSize; ++i) inputs_.store(columns, i, list[i]);
    const std::unique_ptr<Screen> screen = make_screen(*rule.function, inputs_.type());
    screen->load(readable(columns));

    const Format& format = rule.result_format();
    std::vector<Observation> doubtful;
    for (std::size_t i = 0; i < kTileSize; ++i) {
      const double got = format.decode(format.load(output.columns[result], i));
      if (relative_error(format, got, screen->approximation(i)) <= 0x1p-9) continue;
      const Observation seen = observation(output, result, i, list[i]);
      const Real first = result == 0 ? seen.truth : rule.first_result->truth(seen.call);
      const bool was_replaced = rule.assumes_finite && !is_finite(rule, seen.call, first);
      if (!was_replaced && !is_failure_under_a_rule(seen) &&
          may_be_plainly_wrong(seen.verdict().outcome, rule.bound.kind != Bound::Kind::None))
        doubtful.push_back(seen);
    }
    return doubtful;
  }

  static bool is_failure_under_a_rule(const Observation& seen) {
    return seen.rule->binds() && is_failure(seen);
  }

  [[nodiscard]] bool is_plainly_wrong(const Observation& seen) const {
    const LaneOperands operands{seen.operands};
    const Function& function = *seen.rule->function;
    return is_moderate(overload_, operands, 0, false) &&
           missed_range(overload_, operands, seen.witness.result, seen.got,
                        [&](const LaneOperands& moved) {
                          return function.truth(function.call(moved[0], inputs_.type()));
                        });
  }

  void look_for_plainly_wrong_results() {
    const std::vector<Operands> everyday = inputs_.everyday();
    const std::vector<Operands> list = with_moderate(everyday);
    const Output& output = relaunch_(list);
    for (std::size_t result = 0; result < rules_.size(); ++result) {
      std::vector<Observation> plain;
      std::vector<Observation> inexact;
      for (const Observation& seen : doubtful_results(list, output, result)) {
        if (is_plainly_wrong(seen)) plain.push_back(seen);
        if (seen.witness.index < everyday.size()) inexact.push_back(seen);
      }
      const std::optional<std::string> misreading = 4 * inexact.size() >= everyday.size()
                                                        ? diagnose_misreading(inexact, false)
                                                        : std::nullopt;
      if (are_too_many(plain.size(), list.size())) {
        suspect(plain, list, misreading, plainly_wrong_text(plain.size()));
      } else if (misreading) {
        suspect(inexact, list, misreading,
                std::format("{} of {} everyday arguments give a result that fits another formula "
                            "far better",
                            inexact.size(), everyday.size()));
      }
    }
  }

  void suspect(const std::vector<Observation>& wrong, const std::vector<Operands>& list,
               const std::optional<std::string>& misreading, const std::string& evidence) {
    const Rule& rule = *wrong.front().rule;
    SymptomMap map;
    Failures failures;
    for (const Observation& seen : wrong) {
      map.add(seen.witness.result, rule.result_format(),
              std::span(seen.call.arguments).first(rule.function->arity()), seen.got, seen.truth,
              false);
      failures.add(seen.witness, Symptom::Value, seen.call);
    }
    std::ranges::move(map.list(kSuspectKinds), std::back_inserter(result_.symptoms));
    if (is_finding(result_.status)) return;

    const std::size_t width = task_.what.width;
    result_.status = Status::Suspect;
    result_.rule.clear();
    result_.diagnosis = misreading.value_or(diagnose_single_lane(failures, width).value_or(""));
    result_.reason = std::format("{}{}, but {}", rule.binds() ? kNoBound : rule.waiver,
                                 is_bounded() ? " for such large arguments" : "", evidence);
    const Observation& worst = *std::ranges::max_element(wrong, {}, [&](const Observation& seen) {
      return std::isnan(seen.got) ? kInfinity
                                  : relative_error(rule.result_format(), seen.got, seen.truth);
    });
    result_.worst = describe(overload_, worst,
                             std::span(list).subspan(worst.witness.index / width * width, width));
    if (worst.verdict().outcome == Outcome::Unchecked) result_.worst->permitted.clear();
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
  const Overload overload_ = task_.what.overload();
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
