#include <algorithm>
#include <numeric>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/binding.hpp"
#include "harness/cases/kernel/kernel_example.hpp"
#include "harness/cases/kernel/kernel_judgement.hpp"
#include "harness/cases/kernel/source_faults.hpp"
#include "harness/report/evidence.hpp"
#include "harness/repro/shrinkers.hpp"
#include "harness/repro/source_edits.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/strict_reading.hpp"
#include "harness/translate/translate.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kShownNumbers = 8;

struct KernelSample {
  std::shared_ptr<KernelProbe> probe;
  std::string source;  // what the driver gets: the probe's, less its comments
  Launch launch;
  std::string options;
  std::vector<evaluator::Parameter> parameters;

  void rewrite(std::string text) {
    source = std::move(text);
    probe = std::make_shared<KernelProbe>(*probe);
    probe->source = "#line 1 \"kernel.cl\"\n" + source;
    probe->translations.clear();
  }
};

std::string joined_lines(const std::vector<std::string>& lines) {
  return formatted("{}\n", join(lines, "\n"));
}

// Calls `visit(leaf, offset)` for each number in an argument.
template <class Visit>
void for_each_number(const evaluator::Parameter& parameter, std::size_t size, Visit visit) {
  const std::vector<evaluator::Leaf> leaves = evaluator::leaves_of(parameter.element());
  for (std::size_t start = 0; !leaves.empty() && start < size; start += parameter.element().size) {
    for (const evaluator::Leaf& leaf : leaves) visit(leaf.scalar, start + leaf.offset);
  }
}

std::string input_text(const evaluator::Parameter& parameter, const std::vector<std::byte>& bytes) {
  std::vector<std::string> numbers;
  std::size_t count = 0;
  for_each_number(parameter, bytes.size(), [&](evaluator::Scalar type, std::size_t offset) {
    if (++count <= kShownNumbers)
      numbers.push_back(
          with_decimal(number_text(type, evaluator::number_at(&bytes[offset], type))));
  });
  if (count > kShownNumbers) numbers.push_back(formatted("and {} more", count - kShownNumbers));
  return formatted("{} = {}", parameter.name, join(numbers, ", "));
}

Examination examine_kernel(const KernelModel& model, const Readback& readback) {
  try {
    const KernelVerdict verdict = judge_kernel(model, readback, {.diagnoses = false});
    Examination found{{}, verdict.result.status == Status::Fail, verdict.result.rule};
    for (const evaluator::Output& output : verdict.wrong)
      found.wrong.push_back({evaluator::element_name(model.program, output.address), output});
    return found;
  } catch (const evaluator::Stop&) {
    return {};
  }
}

// Null unless the kernel is certainly valid as it is launched.
std::shared_ptr<const KernelModel> model_of(const KernelSample& sample,
                                            const Capabilities& device) {
  try {
    Dialect dialect = dialect_for(device, sample.options);
    dialect.doubles |=
        ensure_translation(*sample.probe, dialect).code.empty() && device.may_have(kDouble);
    const Translation& translation = ensure_translation(*sample.probe, dialect);
    if (translation.code.empty() || has_assembly(translation)) return nullptr;
    auto model = std::make_shared<KernelModel>(
        KernelModel{*sample.probe, dialect, evaluator::Licence::from(device, sample.options),
                    evaluator::lower(translation.code, sample.probe->kernel), sample.launch});
    if (!model->program.signature.takes_the_same_as({"", "", sample.parameters})) return nullptr;
    if (proven_undefined(*model)) return nullptr;
    model->evaluate();
    return model->evaluation.observed.doubt.empty() ? model : nullptr;
  } catch (const evaluator::Stop&) {
    return nullptr;
  } catch (const NoClang&) {
    return nullptr;
  }
}

std::optional<Candidate> kernel_candidate(const KernelSample& sample, const Capabilities& device) {
  const std::vector<evaluator::Parameter>& parameters = sample.parameters;
  const std::shared_ptr<const KernelModel> model = model_of(sample, device);
  if (!model) return std::nullopt;
  Candidate candidate{{source_for_driver(sample.source, model->dialect.doubles),
                       sample.probe->kernel, sample.options, sample.launch},
                      {},
                      {},
                      [model, probe = sample.probe](const Readback& readback) {
                        return examine_kernel(*model, readback);
                      }};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    candidate.argument_names.push_back(parameters[i].name);
    if (!sample.launch.arguments[i].bytes.empty())
      candidate.inputs.push_back(input_text(parameters[i], sample.launch.arguments[i].bytes));
  }
  return candidate;
}

bool has_clang() {
  try {
    return !translate("", {}).code.empty();
  } catch (const NoClang&) {
    return false;
  }
}

class KernelShrinker {
 public:
  KernelShrinker(Reducer& reducer, KernelSample sample)
      : reducer_(reducer), sample_(std::move(sample)) {}

  bool find_again(FailureMode symptom) {
    return reducer_.start_with(kernel_candidate(sample_, device()), symptom);
  }

  Shrunk shrink() && {
    shrink_work_items();
    for (const std::string& word : words_of(sample_.options))
      change([&](KernelSample& next) { next.options = without_option(next.options, word); });
    const bool can_edit = has_clang();
    if (can_edit) shrink_source();
    shrink_work_items();
    for (std::size_t i = 0; i < sample_.parameters.size(); ++i) shrink_argument(i);
    Shrunk shrunk{
        [sample = sample_](const Capabilities& other, const std::string& options) mutable {
          sample.options = options;
          return kernel_candidate(sample, other);
        }};
    if (!can_edit) shrunk.remark = "The kernel's text was not shrunk, because that needs Clang.";
    if (reducer_.outcome().symptom == FailureMode::WrongValue) {
      if (can_edit) translate_for(*sample_.probe, device(), sample_.options);
      shrunk.diagnosis =
          judge_kernel(*model_of(sample_, device()), reducer_.outcome().trial.readback, {})
              .result.diagnosis.text();
    }
    return shrunk;
  }

 private:
  [[nodiscard]] const Capabilities& device() const { return reducer_.device().capabilities; }

  // An edit must not give the driver a good reason to refuse the kernel.
  [[nodiscard]] std::size_t objections_to(const KernelSample& sample) const {
    const StrictReading strict =
        read_strictly(sample.source, dialect_for(device(), sample.options), {"cl_khr_fp16"});
    return strict.liberties.size() +
           std::ranges::count_if(strict.diagnostics, &Diagnostic::is_error);
  }

  template <class Edit>
  bool change(Edit edit) {
    if (reducer_.is_out_of_time()) return false;
    KernelSample next = sample_;
    edit(next);
    if (reducer_.outcome().symptom == FailureMode::BuildFails && next.source != sample_.source &&
        objections_to(next) > objections_to(sample_))
      return false;
    if (!reducer_.accepts(kernel_candidate(next, device()))) return false;
    sample_ = std::move(next);
    return true;
  }

  void shrink_work_items() {
    const std::vector<Check>& wrong = reducer_.outcome().examination.wrong;
    if (sample_.probe->is_expression && !wrong.empty())
      change([&, item = wrong[0].output.item](KernelSample& next) { give_all(next.launch, item); });
    const bool has_fixed_group = sample_.source.contains("reqd_work_group_size");
    for (std::size_t d = 0; d < sample_.launch.dimensions; ++d) {
      for (std::size_t size = has_fixed_group ? sample_.launch.local[d] : 1;
           size < sample_.launch.global[d]; size *= 2) {
        change([&](KernelSample& next) {
          next.launch.global[d] = size;
          next.launch.local[d] = std::gcd(size, next.launch.local[d]);
        });
      }
    }
  }

  // Every work-item of an expression gets this one's values.
  void give_all(Launch& launch, std::size_t item) const {
    for (std::size_t i = 0; i < sample_.parameters.size(); ++i) {
      std::vector<std::byte>& bytes = launch.arguments[i].bytes;
      const std::size_t size = sample_.parameters[i].element().size;
      for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = bytes[item * size + at % size];
    }
  }

  bool take_lines(const std::vector<std::string>& lines) {
    return change([&](KernelSample& next) { next.rewrite(joined_lines(lines)); });
  }

  [[nodiscard]] bool may_remove(const std::vector<std::string>& lines, std::size_t number) const {
    const bool is_frame = lines[number].contains("__kernel") || number + 1 == lines.size();
    return !is_frame && !must_stay(lines[number], sample_.source);
  }

  void remove_lines() {
    const std::vector<std::string> lines = code_lines(sample_.source);
    std::vector<std::size_t> fixed;
    std::vector<std::size_t> removable;
    for (std::size_t i = 0; i < lines.size(); ++i)
      (may_remove(lines, i) ? removable : fixed).push_back(i);
    minimise(removable, [&](const std::vector<std::size_t>& kept) {
      std::vector<std::size_t> numbers;
      std::ranges::merge(fixed, kept, std::back_inserter(numbers));
      std::vector<std::string> rest;
      std::ranges::transform(numbers, std::back_inserter(rest),
                             [&](std::size_t i) { return lines[i]; });
      return take_lines(rest);
    });
  }

  void simplify_line(std::size_t number) {
    std::vector<std::string> lines = code_lines(sample_.source);
    // Simplifying the lines below has often left this one unused.
    std::vector<std::string> others = lines;
    others.erase(others.begin() + number);
    if (may_remove(lines, number) && take_lines(others)) return;
    const auto with_line = [&](const std::string& line) {
      lines[number] = line;
      return !trimmed(line).empty() && take_lines(lines);
    };
    while (std::ranges::any_of(simpler_lines(lines[number]), with_line)) {
    }
  }

  void remove_parameters() {
    for (std::size_t i = sample_.parameters.size(); i-- > 0 && sample_.parameters.size() > 1;) {
      const std::optional<std::string> source =
          without_parameter(sample_.source, sample_.probe->kernel, i, sample_.parameters.size());
      if (!source) return;
      change([&](KernelSample& next) {
        next.rewrite(*source);
        next.parameters.erase(next.parameters.begin() + i);
        next.launch.arguments.erase(next.launch.arguments.begin() + i);
      });
    }
  }

  // Clang does without the pragmas, but a driver may need them while doubles or halves are left.
  void remove_extensions() {
    std::vector<std::string> lines = code_lines(sample_.source);
    const auto needs_them = [](const auto& entry) {
      const std::string& code = entry.second.code;
      return code.contains("double") || code.contains("half");
    };
    const auto is_for_floats = [](const std::string& line) {
      return enables_extension(line) && line.contains("cl_khr_fp");
    };
    if (std::ranges::none_of(sample_.probe->translations, needs_them) &&
        std::erase_if(lines, is_for_floats) > 0)
      take_lines(lines);
  }

  // Inner ones first.
  void resolve_conditionals() {
    if (sample_.source.contains("CLGAUGE_REFERENCE")) return;
    for (std::size_t number = code_lines(sample_.source).size(); number-- > 0;) {
      for (const std::vector<std::string>& lines :
           without_conditional(code_lines(sample_.source), number)) {
        if (take_lines(lines)) break;
      }
    }
  }

  void remove_unneeded() {
    remove_lines();
    remove_parameters();
    remove_extensions();
    resolve_conditionals();
    const std::vector<std::string> lines = code_lines(sample_.source);
    if (const std::vector<std::string> fewer = without_idle_macros(lines); fewer != lines)
      take_lines(fewer);
  }

  // The cheap steps come first too, since time may run out.
  void shrink_source() {
    take_lines(code_lines(sample_.source));
    remove_unneeded();
    for (std::size_t number = code_lines(sample_.source).size(); number-- > 0;)
      simplify_line(number);
    remove_unneeded();
    remove_lines();
  }

  void shrink_argument(std::size_t i) {
    const std::size_t element = std::max<std::size_t>(sample_.parameters[i].element().size, 1);
    for (std::size_t size = element; size < sample_.launch.arguments[i].size; size *= 2) {
      change([&](KernelSample& next) {
        Argument& argument = next.launch.arguments[i];
        argument.size = size;
        argument.bytes.resize(std::min(argument.bytes.size(), size));
      });
    }
    for (const int bits : {2, 8}) {
      if (!sample_.launch.arguments[i].bytes.empty() && change([&](KernelSample& next) {
            round_floats(i, next.launch.arguments[i].bytes, bits);
          }))
        break;
    }
  }

  void round_floats(std::size_t i, std::vector<std::byte>& bytes, int kept_bits) const {
    for_each_number(sample_.parameters[i], bytes.size(),
                    [&](evaluator::Scalar type, std::size_t offset) {
                      const Real value = evaluator::number_at(&bytes[offset], type);
                      if (!type.floating || !std::isnormal(value)) return;
                      const Real step = std::ldexp(Real{1}, std::ilogb(value) + 1 - kept_bits);
                      type.format().store(&bytes[offset], 0,
                                          type.format().encode(std::trunc(value / step) * step));
                    });
  }

  Reducer& reducer_;
  KernelSample sample_;
};

// The source has them all inlined, and a folder's name may be private.
std::string without_preprocessing(const std::string& options) {
  std::vector<std::string> kept;
  bool is_value = false;
  for (const std::string& word : words_of(options)) {
    if (!std::exchange(is_value, word == "-I" || word == "-D") && !word.starts_with("-I") &&
        !word.starts_with("-D"))
      kept.push_back(word);
  }
  return join(kept, " ");
}

}  // namespace

std::optional<Shrunk> shrink_kernel(Reducer& reducer, KernelProbe probe, const CaseResult& finding,
                                    FailureMode symptom, std::uint64_t seed) {
  const Capabilities& device = reducer.device().capabilities;
  probe.source = without_file_access(probe.source);
  if (probe.translations.empty()) translate_for(probe, device, finding.options);
  Dialect dialect = dialect_for(device, finding.options);
  dialect.doubles |= !compiles(probe, dialect);
  if (!compiles(probe, dialect))
    throw UsageError("the recorded kernel does not compile for this device");
  const evaluator::KernelSignature signature =
      chosen_kernel(probe, *find_translation(probe, dialect));
  probe.kernel = signature.name;
  const KernelSample sample{std::make_shared<KernelProbe>(probe),
                            joined_lines(code_lines(probe.source)),
                            bind_launch(probe, signature, seed),
                            without_preprocessing(finding.options), signature.parameters};
  KernelShrinker shrinker(reducer, sample);
  return shrinker.find_again(symptom) ? std::optional(std::move(shrinker).shrink()) : std::nullopt;
}

}  // namespace clgauge
