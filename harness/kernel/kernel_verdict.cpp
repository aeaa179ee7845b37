#include "harness/kernel/kernel_verdict.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "harness/judge/diagnosis.hpp"
#include "harness/kernel/binding.hpp"
#include "harness/kernel/kernel_diagnosis.hpp"
#include "harness/kernel/kernel_example.hpp"
#include "harness/kernel/kernel_symptoms.hpp"
#include "harness/kernel/settings.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

using evaluator::kRearranged;
using evaluator::kUnpromised;
using evaluator::Output;
using Outputs = std::vector<const Output*>;

constexpr std::string_view kKernelRule =
    "within the range that the bounds and roundings of its operations permit (OpenCL C 7.4, "
    "6.15.2.1)";

constexpr const char* kStrayStore = "an element that the kernel does not write has changed";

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
  return std::max<Real>({magnitude_of(output) / 100, output.width(), noise});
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
    choose_status(detail.diagnoses);
    record_disputes();
    add_remarks();
    if (!is_finding(result_.status)) reveal_behaviour();
    record_outputs(detail.lists_outputs);
    return std::move(verdict_);
  }

 private:
  [[nodiscard]] Bits got(const Output& output) const { return bits_at(readback_.buffers, output); }

  [[nodiscard]] bool is_lost(const Output& output) const {
    return readback_.is_unwritten(output) && (output.marks() & evaluator::kPerhapsUnwritten) == 0 &&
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

  [[nodiscard]] std::optional<std::string> diagnose(const Outputs& wrong) const {
    if (std::ranges::all_of(wrong, [&](const Output* output) { return is_lost(*output); }))
      return "results were never written";
    if (std::ranges::all_of(wrong, [&](const Output* output) { return distance(output) == 0; }))
      return kOnlyZeroSign;
    return diagnose_kernel(model_, readback_.buffers, wrong);
  }

  void accuse(Status status, Outputs wrong, const std::optional<std::string>& diagnosis) {
    result_.status = status;
    result_.diagnosis = diagnosis.value_or("");
    // One fault must not hide another from a baseline.
    Outputs all = broken_;
    const Outputs& unbounded = status == Status::Suspect && far_off_.empty() ? beyond_ : far_off_;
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
    result_.failed = broken_.size();
    result_.beyond_bound = beyond_.size();
    const Outputs& wrong = broken_.empty() ? beyond_ : broken_;
    const std::optional<std::string> diagnosis =
        diagnoses && !wrong.empty() ? diagnose(wrong) : std::nullopt;
    // A sweep is mostly of arguments that nobody passes.
    if (sweeps_values(model_.probe) && 4 * far_off_.size() <= judged_.size())
      std::erase_if(far_off_, [](const Output* output) {
        return (output->marks() & evaluator::kExtreme) != 0;
      });
    const bool is_plain = !far_off_.empty();
    const bool is_misread = diagnosis && diagnosis->starts_with("results match") &&
                            !diagnosis->contains("native_") && 4 * beyond_.size() >= judged_.size();
    if (!broken_.empty()) {
      result_.rule = kKernelRule;
      accuse(Status::Fail, broken_, diagnosis);
    } else if (stray_ && !is_steered_freely()) {
      result_.rule = "a kernel changes only the memory that it writes (OpenCL API 3.3)";
      result_.failed = 1;
      accuse(Status::Fail, {&*stray_}, kStrayStore);
    } else if (is_plain || is_misread) {
      result_.reason = std::format(
          "the specification sets no bound for this kernel under these options, but {} of {} {}",
          with_separators((is_plain ? far_off_ : beyond_).size()),
          counted(judged_.size(), "output"),
          is_plain ? "are over 1% outside what rounding explains"
                   : "fit another reading of it far better");
      accuse(Status::Suspect, is_plain ? far_off_ : beyond_, diagnosis);
    } else if (stray_) {
      result_.reason = "values that have no bound decide what the kernel writes";
      accuse(Status::Suspect, {&*stray_}, kStrayStore);
    } else {
      acquit();
    }
  }

  [[nodiscard]] std::string where_it_grew(const Output& output) const {
    evaluator::Location origin = 0;
    for (const evaluator::Value& choice : output.choices) origin = std::max(origin, choice.origin);
    return std::format("the range permitted for {} is too wide to mean anything{}",
                       describe_output(model_, readback_, output).element,
                       origin == 0 ? "" : "; it grew at " + model_.program.locations[origin]);
  }

  void acquit() {
    const evaluator::Evaluation& evaluation = model_.evaluation;
    result_.status = Status::Inconclusive;
    if (too_wide_ != nullptr) {
      result_.reason = where_it_grew(*too_wide_);
    } else if (3 * evaluation.tangled_items > evaluation.items) {
      result_.reason = evaluation.tangle;
    } else if (result_.checked == 0) {
      result_.reason =
          excused_ > 0 ? "the options rule out every input" : "the kernel writes no output";
    } else if (has_unpromised_ || !beyond_.empty()) {
      result_.status = Status::Measured;
      result_.reason =
          "the specification sets no bound for some of its operations under these options";
      if (!beyond_.empty())
        result_.reason += std::format("; {} outside what rounding explains, none plainly wrong",
                                      counted(beyond_.size(), "output"));
    } else {
      result_.status = Status::Pass;
      result_.rule = kKernelRule;
    }
    if (const Output* const shown = too_wide_ != nullptr ? too_wide_ : least_accurate_)
      result_.worst = describe_output(model_, readback_, *shown);
  }

  void record_disputes() {
    for (const auto& [dispute, outputs] : disputed_) {
      const auto [name, reading] = kDisputes.at(dispute);
      result_.disputes.push_back({std::string(name), std::string(reading), outputs.size(),
                                  describe_output(model_, readback_, *outputs.front())});
      if (result_.status == Status::Pass) result_.status = Status::Measured;
    }
  }

  void add_remarks() {
    const auto remark = [&](const std::string& text) { add_remark(result_, text); };
    const evaluator::Evaluation& evaluation = model_.evaluation;
    if (evaluation.tangled_items > 0 && result_.status != Status::Inconclusive)
      remark(counted(evaluation.tangled_items, "work-item") +
             " left out, which rounding could steer in too many ways");
    if (evaluation.items + evaluation.tangled_items < evaluator::volume(model_.launch.global)) {
      remark(std::format("judged on a sample of {} of {}, and where results looked odd",
                         with_separators(evaluation.items),
                         counted(evaluator::volume(model_.launch.global), "work-item")));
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
    for (const Revelation& revelation : settings_in(model_.probe.source).revelations) {
      if (!std::ranges::contains(seen, revelation.behaviour) &&
          std::ranges::any_of(judged_, [&](const Output* output) {
            return output->number(got(*output)) == revelation.value &&
                   evaluator::element_name(model_.program, output->address) == revelation.element;
          }))
        seen.push_back(revelation.behaviour);
    }
    if (!seen.empty()) result_.diagnosis = std::format("the compiler {}", join(seen, ", "));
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
      if (!readback_.is_unwritten(output) || is_lost(output))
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

void add_remark(CaseResult& result, std::string_view text) {
  result.reason += std::format("{}{}", result.reason.empty() ? "" : "; ", text);
}

KernelVerdict judge_outputs(const KernelModel& model, const Readback& readback,
                            const VerdictDetail& detail) {
  return KernelJudge(model, readback).reach(detail);
}

}  // namespace clgauge
