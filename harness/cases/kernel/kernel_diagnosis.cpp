#include "harness/cases/kernel/kernel_diagnosis.hpp"

#include <algorithm>
#include <set>

#include "reference/evaluator/misreadings.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge {
namespace {

using evaluator::Misreading;
using evaluator::Output;

constexpr std::size_t kSampledWrongUnits = 8;
constexpr std::size_t kSampledOtherUnits = 4;

class Diagnostician {
 public:
  Diagnostician(const KernelModel& model, const Buffers& buffers,
                std::span<const Output* const> wrong)
      : model_(model), buffers_(buffers) {
    const evaluator::Units units(model.program, model.launch);
    const auto add = [&](const Output& output) {
      std::vector<std::uint32_t> items = units.items_of(units.unit_of(output.item));
      if (!std::ranges::contains(samples_, items)) samples_.push_back(std::move(items));
    };
    // The first ones too, since a misread struct has a longer stride and soon leaves its buffer.
    for (std::size_t i = 0; i < kSampledWrongUnits; ++i)
      add(*wrong[i * wrong.size() / kSampledWrongUnits]);
    const std::vector<Output>& all = model.evaluation.outputs;
    for (std::size_t i = 0; i < kSampledOtherUnits; ++i)
      add(all[i * all.size() / kSampledOtherUnits]);
    for (const Output* output : wrong)
      distances_[output->address] = distance_from(*output, bits_at(buffers, *output));
  }

  Diagnosis best_fit() && {
    Dialect other = model_.dialect;
    other.unpacked = true;
    consider_dialect(other, "a packed struct read as if it were not packed");
    other = model_.dialect;
    other.wide_literals = true;
    consider_dialect(other,
                     "literals that keep double precision despite -cl-single-precision-constant");
    // What the compiler was told to do outranks a coincidence.
    if (!best_)
      evaluator::for_each_misreading(
          model_.program, [&](const Misreading& misreading) { return consider(misreading); });
    return best_;
  }

 private:
  struct Fit {
    Real width = 0;            // summed over the outputs that it explains
    std::set<Real> explained;  // their values
  };

  void consider_dialect(const Dialect& dialect, const std::string& text) {
    if (compiles(model_.probe, dialect) &&
        find_translation(model_.probe, dialect) != find_translation(model_.probe, model_.dialect))
      consider({text, evaluator::lower(find_translation(model_.probe, dialect)->code,
                                       model_.program.signature.name)});
  }

  // False if one of them contradicts the misreading.
  bool add_outputs(Fit& fit, const std::vector<Output>& outputs) const {
    for (const Output& output : outputs) {
      const Bits got = bits_at(buffers_, output);
      if (!output.permits(got)) return false;
      const auto wrong = distances_.find(output.address);
      if (wrong == distances_.end() || std::isinf(output.width()) ||
          output.width() > 4 * wrong->second || std::isnan(output.number(got)))
        continue;
      fit.width += output.width();
      fit.explained.insert(output.number(got));
    }
    return true;
  }

  std::optional<Fit> fit_of(const evaluator::Program& program) {
    evaluator::Machine machine(program, model_.launch, *arithmetic_,
                               {.finds_misuse = false, .excuses_breaches = true});
    const evaluator::OutputReader reader(program, model_.launch);
    Fit fit;
    for (const std::vector<std::uint32_t>& items : samples_) {
      std::vector<Output> outputs;
      try {
        reader.append(machine.run(items, steps_left_), outputs);
      } catch (const evaluator::Stop&) {
        outputs.clear();
      }
      steps_left_ -= std::min(steps_left_, machine.steps());
      if (!add_outputs(fit, outputs)) return std::nullopt;
    }
    return fit;
  }

  // Many functions return 0 or 1 somewhere, and so does a call that was lost.
  bool is_coincidence(const Function& replaced, const Fit& fit) {
    const Real first = *fit.explained.begin();
    if (fit.explained.size() == 1 && std::trunc(first) == first) return true;
    return std::ranges::any_of(std::array{0.0, 1.0}, [&](double value) {
      const std::optional<Fit> plainer =
          fit_of(evaluator::with_constant_for(model_.program, replaced, value));
      return plainer && plainer->explained == fit.explained;
    });
  }

  // False once the budget is spent.
  bool consider(const Misreading& misreading) {
    const std::optional<Fit> fit = fit_of(misreading.program);
    if (fit && !fit->explained.empty() && (!best_ || fit->width < best_width_ / 4) &&
        (misreading.replaced == nullptr || !is_coincidence(*misreading.replaced, *fit))) {
      best_ = {misreading.is_shortcut ? Cause::Shortcut : Cause::OtherFormula, misreading.text,
               misreading.place};
      best_width_ = fit->width;
    }
    return steps_left_ > 0;
  }

  const KernelModel& model_;
  const Buffers& buffers_;
  std::unique_ptr<evaluator::Arithmetic> arithmetic_ = evaluator::range_arithmetic(model_.licence);
  std::vector<std::vector<std::uint32_t>> samples_;
  std::map<evaluator::Address, Real> distances_;
  std::uint64_t steps_left_ = evaluator::kMostSteps;
  Diagnosis best_;
  Real best_width_ = 0;
};

}  // namespace

Real distance_from(const Output& output, Bits got) {
  if (output.permits(got)) return 0;
  Real nearest = kInfinity;
  for (const evaluator::Value& choice : output.choices) {
    const Interval range = Output{output.address, output.type, output.item, {choice}}.bounds();
    const Real gap = std::max(range.low - output.number(got), output.number(got) - range.high);
    nearest = std::min(nearest, gap);
  }
  return nearest;
}

Diagnosis diagnose_kernel(const KernelModel& model, const Buffers& buffers,
                          std::span<const Output* const> wrong) {
  return Diagnostician(model, buffers, wrong).best_fit();
}

}  // namespace clgauge
