#include "harness/cases/kernel/kernel_verdict.hpp"

#include <algorithm>
#include <ranges>

#include "harness/base/lists.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/binding.hpp"
#include "harness/cases/kernel/kernel_diagnosis.hpp"
#include "harness/cases/kernel/kernel_example.hpp"
#include "harness/cases/kernel/kernel_symptoms.hpp"
#include "harness/cases/kernel/settings.hpp"
#include "harness/judge/conclusion.hpp"

namespace clgauge {
namespace {

using evaluator::kRearranged;
using evaluator::kUnpromised;
using evaluator::Output;
using Outputs = std::vector<const Output*>;

constexpr std::string_view kKernelRule =
    "within the range that the bounds and roundings of its operations permit (OpenCL C 7.4, "
    "6.15.2.1)";

constexpr std::size_t kKeptWrongOutputs = 8;

double median(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::nth_element(numbers.begin(), middle, numbers.end());
  return *middle;
}

double magnitude_of(const Output& output) {
  const Interval bounds = output.bounds();
  const auto magnitude =
      static_cast<double>(std::fabs(output.real.value_or((bounds.low + bounds.high) / 2)));
  return std::isfinite(magnitude) ? magnitude : 0;
}

// Against this, a rounding error that a kernel computes on purpose is small.
double typical_input(const KernelModel& model) {
  constexpr std::size_t kMostElements = 256;
  std::vector<double> magnitudes;
  for (std::size_t i = 0; i < model.launch.arguments.size(); ++i) {
    const std::vector<std::byte>& bytes = model.launch.arguments[i].bytes;
    const evaluator::DataType& element = model.program.signature.parameters[i].element();
    for (const evaluator::Leaf& leaf : evaluator::leaves_of(element)) {
      for (std::size_t at = leaf.offset;
           leaf.scalar.floating && at < std::min(bytes.size(), kMostElements * element.size);
           at += element.size) {
        const double number =
            std::fabs(static_cast<double>(evaluator::number_at(&bytes[at], leaf.scalar)));
        if (std::isnormal(number)) magnitudes.push_back(number);
      }
    }
  }
  return median(magnitudes);
}

// Where no bound applies, a result this far outside its range is plainly wrong. Other algebra may
// leave the rounding errors of numbers of the size `scale` in a result that is nearly nothing.
Real plain_margin(const Output& output, double scale) {
  const Real noise = output.type.floating ? 8 * output.type.format().ulp(scale) : 0;
  return std::max<Real>({magnitude_of(output) * kPlainFraction, output.width(), noise});
}

class KernelJudge {
 public:
  KernelJudge(const KernelModel& model, const Readback& readback)
      : model_(model), readback_(readback), result_(verdict_.result) {}

  KernelVerdict reach(const VerdictDetail& detail) && {
    std::map<std::size_t, Outputs> by_buffer;
    for (const Output& output : model_.evaluation.outputs) {
      if ((output.marks() & evaluator::kBreach) != 0) {
        ++excused_;
      } else if (!std::ranges::all_of(output.choices, &evaluator::Value::is_unwritten)) {
        by_buffer[evaluator::object_at(output.address)].push_back(&output);
        judged_.push_back(&output);
      }
    }
    for (const auto& [buffer, outputs] : by_buffer) judge_buffer(outputs);
    look_for_stray_write();
    record_disputes();
    choose_status(detail.diagnoses);
    add_remarks();
    if (!is_finding(result_.status)) reveal_behaviour();
    record_outputs(detail.lists_outputs);
    return std::move(verdict_);
  }

 private:
  [[nodiscard]] Bits got(const Output& output) const { return bits_at(readback_.buffers, output); }

  [[nodiscard]] bool is_lost(const Output& output) const {
    return readback_.is_unwritten(element_of(output)) &&
           (output.marks() & evaluator::kPerhapsUnwritten) == 0 &&
           std::ranges::none_of(output.choices, &evaluator::Value::is_unwritten);
  }

  [[nodiscard]] Real distance(const Output* output) const {
    return is_lost(*output) ? kInfinity : distance_from(*output, got(*output));
  }

  // An output that cancels to nearly nothing is held to the size of the others in its buffer.
  void judge_buffer(const Outputs& outputs) {
    std::vector<double> magnitudes;
    std::ranges::transform(outputs, std::back_inserter(magnitudes),
                           [](const Output* output) { return magnitude_of(*output); });
    const double middle = median(magnitudes);
    const double typical = std::max(middle, typical_input_ * 0x1p-12);
    Outputs wide;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const Output& output = *outputs[i];
      const bool is_wrong = sort_if_wrong(output, middle != 0 ? middle : typical_input_);
      if (!is_wrong && !is_true_by_algebra(output) &&
          evaluator::is_too_wide(output.width(), std::max(magnitudes[i], typical))) {
        wide.push_back(&output);
        continue;
      }
      ++result_.checked;
      has_unpromised_ |= (output.marks() & kUnpromised) != 0;
      if (const auto error = error_in_ulps(output, got(output));
          error > result_.max_ulp && !is_lost(output)) {
        result_.max_ulp = error;
        least_accurate_ = &output;
      }
    }
    if (4 * wide.size() > outputs.size() && too_wide_ == nullptr) too_wide_ = wide.front();
    std::ranges::copy(wide, std::back_inserter(wide_));
  }

  // Where any algebra is permitted the true value is legal, however wide the range.
  [[nodiscard]] bool is_true_by_algebra(const Output& output) const {
    return (output.marks() & kRearranged) != 0 &&
           error_in_ulps(output, got(output)).value_or(1) <= 0.5;
  }

  // Whether values that have no bound decide what is written.
  [[nodiscard]] bool is_steered_freely() const {
    return (model_.evaluation.observed.steering & (kRearranged | kUnpromised)) != 0;
  }

  bool sort_if_wrong(const Output& output, double scale) {
    if (!is_lost(output) && output.permits(got(output))) return false;
    if (const evaluator::Marks disputes = output.marks() & evaluator::kDisputed; disputes != 0) {
      disputed_[std::countr_zero(disputes / evaluator::mark_of(Dispute{}))].push_back(&output);
      return true;
    }
    if ((output.marks() & (kRearranged | kUnpromised)) == 0 ||
        (is_lost(output) && !is_steered_freely())) {
      broken_.push_back(&output);
      return true;
    }
    beyond_.push_back(&output);
    if (const Real margin = plain_margin(output, scale); distance(&output) > margin) {
      far_off_.push_back(&output);
      margins_[&output] = margin;
    }
    return true;
  }

  // The first number that changed although the kernel does not write it. A sample can tell that
  // only of a whole buffer.
  void look_for_stray_write() {
    const std::vector<Output>& outputs = model_.evaluation.outputs;
    for (std::size_t i = 0; i < readback_.buffers.size() && !stray_; ++i) {
      if (!model_.is_complete() &&
          model_.evaluation.observed.written_objects.contains(evaluator::object_of_argument(i)))
        continue;
      const AlignedBytes& after = readback_.buffers[i];
      const std::vector<std::byte>& before = model_.launch.arguments[i].bytes;
      AlignedBytes expected(before.begin(), before.end());
      expected.resize(after.size(), kPoisons[0]);
      const evaluator::Address start = evaluator::address_of(evaluator::object_of_argument(i));
      for (auto output = std::ranges::lower_bound(outputs, start, {}, &Output::address);
           output != outputs.end() && output->address < start + after.size(); ++output)
        std::memcpy(&expected[output->address - start], &after[output->address - start],
                    output->type.bytes());
      if (expected != after) stray_ = first_difference(i, expected);
    }
  }

  [[nodiscard]] std::optional<Output> first_difference(std::size_t argument,
                                                       const AlignedBytes& expected) const {
    const evaluator::DataType& element = model_.program.signature.parameters[argument].element();
    const std::vector<evaluator::Leaf> leaves = evaluator::leaves_of(element);
    for (std::size_t start = 0; !leaves.empty() && start < expected.size(); start += element.size) {
      for (const evaluator::Leaf& leaf : leaves) {
        Bits before = 0;
        std::memcpy(&before, &expected[start + leaf.offset], leaf.scalar.bytes());
        Output output{
            evaluator::address_of(evaluator::object_of_argument(argument)) + start + leaf.offset,
            leaf.scalar,
            0,
            {{evaluator::Integers{before}}}};
        if (got(output) != before) return output;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Diagnosis diagnose(const Outputs& wrong) const {
    if (std::ranges::all_of(wrong, [&](const Output* output) { return is_lost(*output); }))
      return {Cause::NeverWritten};
    if (std::ranges::all_of(wrong, [&](const Output* output) { return distance(output) == 0; }))
      return {Cause::ZeroSign};
    return diagnose_kernel(model_, readback_.buffers, wrong);
  }

  void accuse(Outputs wrong, const Diagnosis& diagnosis) {
    result_.diagnosis = diagnosis;
    // One fault must not hide another from a baseline.
    Outputs all = broken_;
    const Outputs& unbounded =
        result_.status == Status::Suspect && far_off_.empty() ? beyond_ : far_off_;
    all.insert(all.end(), unbounded.begin(), unbounded.end());
    if (stray_) all.push_back(&*stray_);
    result_.symptoms = kernel_symptoms(model_, readback_, all);
    std::iter_swap(wrong.begin(), std::ranges::max_element(wrong, {}, [&](const Output* output) {
                     return distance(output);
                   }));
    result_.worst = describe_output(model_, readback_, *wrong.front());
    for (const Output* output : wrong | std::views::take(kKeptWrongOutputs)) {
      verdict_.wrong.push_back(*output);
      if (margins_.contains(output)) verdict_.wrong.back().widen(margins_[output], got(*output));
    }
  }

  void choose_status(bool diagnoses) {
    const bool is_stray_forbidden = stray_ && !is_steered_freely();
    result_.failed = !broken_.empty() ? broken_.size() : is_stray_forbidden ? 1 : 0;
    result_.beyond_bound = beyond_.size();
    const Outputs& wrong = broken_.empty() ? beyond_ : broken_;
    const Diagnosis diagnosis = diagnoses && !wrong.empty() ? diagnose(wrong) : Diagnosis{};
    // A sweep is mostly of arguments that nobody passes.
    if (sweeps_values(model_.probe) &&
        !Doubts{.judged = judged_.size(), .plainly_wrong = far_off_.size(), .excusable = UINT64_MAX}
             .are_plain())
      std::erase_if(far_off_, [](const Output* output) {
        return (output->marks() & evaluator::kExtreme) != 0;
      });
    const Doubts doubts{judged_.size(), far_off_.size() + (stray_ ? 1 : 0), judged_.size(),
                        beyond_.size(), 0};
    const Reason suspicion = doubts.suspicion(diagnosis);
    conclude(result_, {suspicion, why_suspect(), why_undecided(), why_unbounded()});
    if (!is_finding(result_.status)) {
      if (result_.status == Status::Pass) result_.rule = kKernelRule;
      if (const Output* const shown = too_wide_ != nullptr ? too_wide_ : least_accurate_)
        result_.worst = describe_output(model_, readback_, *shown);
    } else if (!broken_.empty()) {
      result_.rule = kKernelRule;
      accuse(broken_, diagnosis);
    } else if (is_stray_forbidden || (stray_ && far_off_.empty())) {
      if (is_stray_forbidden)
        result_.rule = "a kernel changes only the memory that it writes (OpenCL API 3.3)";
      accuse({&*stray_}, {Cause::StrayStore});
    } else {
      accuse(far_off_.empty() ? beyond_ : far_off_, diagnosis);
    }
  }

  [[nodiscard]] std::string why_suspect() const {
    const bool is_plain = !far_off_.empty();
    if (stray_ && !is_plain) return "values that have no bound decide what the kernel writes";
    return formatted(
        "the specification sets no bound for this kernel under these options, but {} of {} {}",
        with_separators((is_plain ? far_off_ : beyond_).size()), counted(judged_.size(), "output"),
        is_plain ? "are over 1% outside what rounding explains"
                 : "fit another reading of it far better");
  }

  [[nodiscard]] std::string where_it_grew(const Output& output) const {
    evaluator::Location origin = 0;
    for (const evaluator::Value& choice : output.choices) origin = std::max(origin, choice.origin);
    return formatted("the range permitted for {} is too wide to mean anything{}",
                     describe_output(model_, readback_, output).element,
                     origin == 0 ? "" : "; it grew at " + model_.program.locations[origin]);
  }

  [[nodiscard]] std::string why_undecided() const {
    const evaluator::Evaluation& evaluation = model_.evaluation;
    if (too_wide_ != nullptr) return where_it_grew(*too_wide_);
    if (3 * evaluation.abandoned_items > evaluation.items) return evaluation.why_abandoned;
    if (result_.checked > 0) return "";
    return excused_ > 0 ? "the options rule out every input" : "the kernel writes no output";
  }

  [[nodiscard]] std::string why_unbounded() const {
    std::string why =
        "the specification sets no bound for some of its operations under these options";
    if (beyond_.empty()) return has_unpromised_ ? why : "";
    return formatted("{}; {} outside what rounding explains, none plainly wrong", why,
                     counted(beyond_.size(), "output"));
  }

  void record_disputes() {
    for (const auto& [dispute, outputs] : disputed_) {
      const auto [name, reading] = kDisputes.at(dispute);
      result_.disputes.push_back({std::string(name), std::string(reading), outputs.size(),
                                  describe_output(model_, readback_, *outputs.front())});
    }
  }

  void add_remarks() {
    const auto remark = [&](const std::string& text) { result_.add_remark(text); };
    const evaluator::Evaluation& evaluation = model_.evaluation;
    if (evaluation.abandoned_items > 0 && result_.status != Status::Inconclusive)
      remark(counted(evaluation.abandoned_items, "work-item") +
             " left out, which rounding could steer in too many ways");
    if (evaluation.items + evaluation.abandoned_items < volume(model_.launch.global)) {
      remark(formatted("judged on a sample of {} of {}, and where results looked odd",
                       with_separators(evaluation.items),
                       counted(volume(model_.launch.global), "work-item")));
    }
    if (!wide_.empty() && too_wide_ == nullptr)
      remark(counted(wide_.size(), "output") + " left out: " + where_it_grew(*wide_.front()));
    if (excused_ > 0 && !judged_.empty())
      remark(counted(excused_, "output") +
             " left out, for inputs that the options or the language rule out");
    if (!evaluation.observed.doubt.empty())
      remark("it may not be portable: " + evaluation.observed.doubt);
  }

  void reveal_behaviour() {
    std::vector<std::string> seen;
    std::vector<std::string> marked;
    for (const BehaviourMarker& marker : settings_in(model_.probe.source).markers) {
      const auto shows_it = [&](const Output* output) {
        return output->number(got(*output)) == marker.value &&
               evaluator::element_name(model_.program, output->address) == marker.element;
      };
      if (std::ranges::none_of(judged_, shows_it)) continue;
      add_if_new(seen, marker.behaviour);
      marked.push_back(marker.element);
    }
    if (!seen.empty())
      result_.diagnosis = {
          .cause = Cause::Behaviour, .subject = join(seen, ", "), .marked_outputs = marked};
  }

  void record_outputs(bool lists_outputs) {
    std::string all;
    for (const Output* output : judged_) {
      const Bits bits = std::isnan(output->number(got(*output))) ? ~Bits{0} : got(*output);
      all.append(reinterpret_cast<const char*>(&bits), output->type.bytes());
    }
    result_.output_fingerprint = fingerprint(all);
    const std::size_t count = lists_outputs ? std::min(judged_.size(), kListedOutputs) : 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Output& output = *judged_[i * judged_.size() / count];
      if (!readback_.is_unwritten(element_of(output)) || is_lost(output))
        result_.outputs.push_back(describe_output(model_, readback_, output));
    }
  }

  const KernelModel& model_;
  const Readback& readback_;
  KernelVerdict verdict_;
  CaseResult& result_;
  double typical_input_ = typical_input(model_);
  Outputs judged_;
  Outputs broken_;   // outside a range that the specification promises
  Outputs beyond_;   // outside one that it does not
  Outputs far_off_;  // those that are plainly so
  std::map<const Output*, Real> margins_;
  std::map<std::size_t, Outputs> disputed_;  // by Dispute
  Outputs wide_;
  std::optional<Output> stray_;
  const Output* too_wide_ = nullptr;  // in a buffer where many are
  const Output* least_accurate_ = nullptr;

  std::size_t excused_ = 0;
  bool has_unpromised_ = false;
};

}  // namespace

KernelVerdict judge_outputs(const KernelModel& model, const Readback& readback,
                            const VerdictDetail& detail) {
  return KernelJudge(model, readback).reach(detail);
}

}  // namespace clgauge
