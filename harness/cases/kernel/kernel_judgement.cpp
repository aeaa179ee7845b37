#include "harness/cases/kernel/kernel_judgement.hpp"

#include "harness/cases/kernel/kernel_diagnosis.hpp"
#include "harness/cases/kernel/odd_outputs.hpp"
#include "harness/cases/kernel/rare_liberties.hpp"
#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

class Judgement {
 public:
  Judgement(const KernelModel& model, const Readback& readback, const VerdictDetail& detail)
      : first_(model),
        readback_(readback),
        detail_(detail),
        own_(with_odd_outputs(model, readback)) {}

  KernelVerdict reach() && {
    judge();
    if (accuses() && !mpfr_agrees()) {
      evaluator::EvaluationSettings settings = model().evaluation.settings;
      settings.truths = evaluator::Truths::Mpfr;
      own().evaluation = evaluate(settings);
      if (std::optional<KernelModel> wider = with_odd_outputs(model(), readback_))
        own_.emplace(std::move(*wider));
      judge();
    }
    if (accuses()) try_other_readings();
    if (accuses() && !model().is_complete()) survey();
    for (const KernelModel* each : {&first_, &model()}) {
      if (accuses() && !each->evaluation.observed.doubt.empty())
        withhold(each->evaluation.observed.doubt);
    }
    return std::move(verdict_);
  }

 private:
  [[nodiscard]] const KernelModel& model() const { return own_ ? *own_ : first_; }
  KernelModel& own() { return own_ ? *own_ : own_.emplace(first_); }
  [[nodiscard]] bool accuses() const { return is_finding(verdict_.result.status); }
  void judge() { verdict_ = judge_outputs(model(), readback_, detail_); }

  [[nodiscard]] evaluator::Evaluation evaluate(
      const evaluator::EvaluationSettings& settings) const {
    return evaluator::evaluate(model().program, model().launch, model().licence, settings);
  }

  // Whether the worst output has the same range without the screen's approximations.
  [[nodiscard]] bool mpfr_agrees() const {
    const evaluator::Address worst = verdict_.wrong.front().address;
    const auto find_in = [&](const evaluator::Evaluation& evaluation) {
      const auto found = std::ranges::find(evaluation.outputs, worst, &evaluator::Output::address);
      return found == evaluation.outputs.end() ? nullptr : &*found;
    };
    const evaluator::Output* const screened = find_in(model().evaluation);
    // A stray store has no work-item of its own.
    if (screened == nullptr) return false;
    evaluator::EvaluationSettings settings = model().evaluation.settings;
    settings.truths = evaluator::Truths::Mpfr;
    settings.units = {evaluator::Units(model().program, model().launch).unit_of(screened->item)};
    const evaluator::Evaluation again = evaluate(settings);
    const evaluator::Output* const exact = find_in(again);
    const Bits got = bits_at(readback_.buffers, *screened);
    return exact != nullptr && distance_from(*exact, got) >= distance_from(*screened, got);
  }

  // True if its verdict is no finding, and so has taken the place of the first.
  bool is_cleared_by(const std::optional<KernelModel>& other) {
    if (!other) return false;
    const std::optional<KernelModel> wider = with_odd_outputs(*other, readback_);
    KernelVerdict verdict = judge_outputs(wider ? *wider : *other, readback_, detail_);
    if (is_finding(verdict.result.status)) return false;
    verdict_ = std::move(verdict);
    return true;
  }

  void try_other_readings() {
    try {
      if (is_cleared_by(model().with_double_literals())) return;
      if (is_cleared_by(with_rare_liberties(model()))) verdict_.result.add_remark(kRareLiberties);
    } catch (const evaluator::Stop& stop) {
      withhold(stop.what());
    }
  }

  // A work-item outside the sample may race, overrun, or write what seemed a stray store.
  void survey() {
    evaluator::Observations& observed = own().evaluation.observed;
    const std::size_t written_before = observed.written_objects.size();
    try {
      observed =
          evaluator::survey(model().program, model().launch, model().licence, model().evaluation);
    } catch (const evaluator::Stop& stop) {
      if (stop.kind != evaluator::Stop::Kind::TooLong) throw;
      for (std::size_t i = 0; i < model().launch.arguments.size(); ++i)
        observed.written_objects.insert(evaluator::object_of_argument(i));
      judge();
      if (accuses()) withhold(stop.what());
      return;
    }
    if (observed.written_objects.size() != written_before) judge();
  }

  void withhold(const std::string& why) {
    CaseResult& result = verdict_.result;
    result.settle(Reason::Undecided,
                  formatted("rounding cannot explain {}, but the driver need not be at fault: {}",
                            result.worst.value().element, why));
    result.failed = 0;
    result.rule = "";
    result.diagnosis = {};
    result.symptoms = {};
    verdict_.wrong.clear();
  }

  const KernelModel& first_;
  const Readback& readback_;
  const VerdictDetail& detail_;
  std::optional<KernelModel> own_;  // takes the place of the first, once something has to change
  KernelVerdict verdict_;
};

}  // namespace

KernelVerdict judge_kernel(const KernelModel& model, const Readback& readback,
                           const VerdictDetail& detail) {
  return Judgement(model, readback, detail).reach();
}

}  // namespace clgauge
