#include "harness/judge/builtin_result.hpp"

#include "harness/base/text.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kStoresRule =
    "a kernel that completes has stored its results (OpenCL API 3.2.2)";

class BuiltinResult {
 public:
  explicit BuiltinResult(const SeenCalls& seen)
      : seen_(seen), rule_(seen.rule), tally_(seen.tally) {}

  CaseResult reach() && {
    record_counts();
    // A failure of one rule must not hide from a baseline what is plainly wrong where there is
    // none.
    for (const Suspicion& suspicion : seen_.suspicions) weigh(suspicion);
    assessment_.why_unbounded = why_unbounded();
    conclude(result_, assessment_);
    if (result_.status == Status::Fail) {
      explain_failure();
    } else if (result_.status != Status::Suspect && tally_.checked > 0) {
      if (tally_.records.largest_error.exists())
        result_.worst = example(tally_.records.largest_error);
      if (rule_.why_unbounded().empty()) result_.rule = rule_.citation();
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] Example example(const CallEvidence& call) const {
    return describe(
        rule_, call,
        seen_.literal_sites.empty() ? nullptr : &seen_.literal_sites[call.site].literals);
  }

  [[nodiscard]] Example example(const Witness& witness) const {
    return example(seen_.locate(witness));
  }

  // Or else neither a lane nor a range of inputs says anything.
  [[nodiscard]] bool are_lanes_alike() const {
    return !rule_.overload().mixes_lanes() && seen_.literal_sites.empty();
  }

  [[nodiscard]] std::optional<std::size_t> lane_of(const Failures& failures) const {
    return are_lanes_alike() ? only_wrong_lane(failures, rule_.overload().width) : std::nullopt;
  }

  void record_counts() {
    result_ = {.checked = tally_.checked,
               .failed = tally_.failed,
               .beyond_bound = tally_.beyond_bound,
               .audited = tally_.audited,
               .bound_ulp = rule_.bound_ulps(),
               .symptoms = tally_.map.list()};
    if (tally_.records.largest_error.exists()) result_.max_ulp = tally_.records.largest_error.error;
    for (std::size_t kind = 0; kind < kSymptomCount; ++kind) {
      const auto symptom = static_cast<Symptom>(kind);
      const std::string name(name_of(symptom));
      const auto& [count, first] = tally_.failures.symptoms()[kind];
      if (count > 0) result_.kinds.push_back({name, count, example(first)});
      if (const auto rest = count - tally_.map.count(symptom); rest > 0)
        result_.symptoms.push_back({name, {Place::Axis::LaterSamples}, rest});
    }
    for (std::size_t i = 0; i < kDisputes.size(); ++i) {
      if (const auto& [count, first] = tally_.disputes[i]; count > 0)
        result_.disputes.push_back({std::string(kDisputes[i].name),
                                    std::string(kDisputes[i].reading), count, example(first)});
    }
  }

  void weigh(const Suspicion& suspicion) {
    const Doubts& doubts = suspicion.doubts;
    Diagnosis diagnosis;
    if (doubts.may_be_misread())
      diagnosis = diagnose_misreading(rule_, seen_.device, suspicion.inexact, false);
    const Reason reason = doubts.suspicion(diagnosis);
    if (reason == Reason::None) return;
    SuspectCalls wrong = reason == Reason::PlainlyWrong ? suspicion.plain : SuspectCalls{};
    if (reason == Reason::Misread) {
      for (const CallEvidence& call : suspicion.inexact) wrong.add(rule_, call);
    }
    std::ranges::move(wrong.map.list("suspect "), std::back_inserter(result_.symptoms));
    if (assessment_.suspicion != Reason::None) return;
    assessment_.suspicion = reason;
    const std::string_view unbounded = rule_.why_unbounded();
    assessment_.why_suspect = formatted(
        "{}, but {}",
        unbounded.empty() ? std::string(kNoBound) + " for such large arguments"
                          : std::string(unbounded),
        reason == Reason::PlainlyWrong
            ? "the result is off by over 1% for " + counted(doubts.plainly_wrong, "moderate input")
            : formatted(
                  "{} of {} everyday arguments give a result that fits another formula far better",
                  doubts.inexact, doubts.everyday));
    result_.worst = example(wrong.worst.value());
    result_.diagnosis = diagnosis ? diagnosis : Diagnosis{.lane = lane_of(wrong.failures)};
  }

  [[nodiscard]] std::string why_unbounded() const {
    const std::string_view why = rule_.why_unbounded();
    if (tally_.beyond_bound == 0 || (rule_.binds() && !rule_.has_yardstick(0)))
      return std::string(why);
    const std::string excess = counted(tally_.beyond_bound, "result");
    if (rule_.rules().empty()) return formatted("{}; {} beyond the usual bound", why, excess);
    const Rule& rule = rule_.rules()[0];
    return why.empty() ? formatted("{} beyond {} ulp, where the derived form has no bound", excess,
                                   rule.bound.ulps)
                       : formatted("{}; {} not {}", why, excess, rule.bound_text());
  }

  void explain_failure() {
    std::vector<CallEvidence> wrong{seen_.locate(tally_.records.worst_failure)};
    for (const Witness& witness : tally_.failures.witnesses()) {
      if (witness.index != wrong.front().witness.index) wrong.push_back(seen_.locate(witness));
    }
    if (!std::ranges::all_of(wrong,
                             [&](const CallEvidence& call) { return is_broken(rule_, call); }))
      throw AuditError("MPFR does not confirm a failure that the screen found in " +
                       rule_.overload().expression);
    const CallEvidence& worst = wrong.front();
    result_.worst = example(worst);
    result_.rule = worst.witness.unwritten ? std::string(kStoresRule)
                                           : rule_.citation(worst.operands, worst.which);
    result_.diagnosis = diagnose(wrong);
  }

  [[nodiscard]] Diagnosis diagnose(WrongCalls wrong) const {
    const Failures& failures = tally_.failures;
    Diagnosis found = diagnose_by_symptom(rule_, failures, wrong);
    // Results that are 0 or 1 fit another function by accident, so those are tried last.
    const bool has_truth = !rule_.rules().empty();
    if (!found && has_truth) found = diagnose_misreading(rule_, seen_.device, wrong, true);
    if (!found && seen_.diagnose_by_relaunching) found = seen_.diagnose_by_relaunching(wrong);
    if (!found) found = diagnose_circumstance(rule_, failures, wrong);
    const std::optional<std::size_t> lane = lane_of(failures);
    if (!found && !lane && are_lanes_alike() && has_truth)
      found = diagnose_input_range(rule_.overload(), failures);
    if (!found) found = diagnose_special_argument(rule_.overload(), wrong);
    if (!found && !has_truth) found = diagnose_misreading(rule_, seen_.device, wrong, true);
    found.lane = lane;
    return found;
  }

  const SeenCalls& seen_;
  const CallRule& rule_;
  const Tally& tally_;
  Assessment assessment_;
  CaseResult result_;
};

}  // namespace

CaseResult builtin_result(const SeenCalls& seen) { return BuiltinResult(seen).reach(); }

}  // namespace clgauge
