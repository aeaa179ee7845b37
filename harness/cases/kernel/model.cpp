#include "harness/cases/kernel/model.hpp"

#include <utility>

#include "harness/cases/kernel/binding.hpp"
#include "harness/translate/translate.hpp"
#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge {

Dialect dialect_for(const Capabilities& device, std::string_view options) {
  const BuildOptions parsed = BuildOptions::parse(options);
  return {parsed.language_on(device), device.double_precision.supported, device.half.supported,
          parsed.single_constants, parsed.fast_relaxed};
}

void translate_for(KernelProbe& probe, const Capabilities& device, const std::string& options,
                   const MacroStates& macros) {
  const Dialect dialect = dialect_for(device, options).with(macros);
  ensure_translation(probe, dialect);
  for (const auto feature : {&Dialect::doubles, &Dialect::unpacked, &Dialect::wide_literals}) {
    Dialect other = dialect;
    other.*feature = true;
    ensure_translation(probe, other);
  }
}

void translate_where_possible(KernelProbe& probe, const Capabilities& device,
                              const std::string& options, const MacroStates& macros) {
  try {
    translate_for(probe, device, options, macros);
  } catch (const NoClang&) {
    if (probe.translations.empty()) throw;
  }
}

bool compiles(const KernelProbe& probe, const Dialect& dialect) {
  const Translation* const translation = find_translation(probe, dialect);
  return translation != nullptr && !translation->code.empty();
}

KernelModel KernelModel::of(const KernelProbe& probe, const Dialect& dialect,
                            const evaluator::Licence& licence, std::uint64_t seed) {
  const Translation& translation = *find_translation(probe, dialect);
  evaluator::Program program =
      evaluator::lower(translation.code, chosen_kernel(probe, translation).name);
  Launch launch = bind_launch(probe, program.signature, seed);
  return {probe, dialect, licence, std::move(program), std::move(launch)};
}

std::optional<KernelModel> KernelModel::with_double_literals() const {
  Dialect richer = dialect;
  if (std::exchange(richer.doubles, true) || !compiles(probe, richer)) return std::nullopt;
  try {
    KernelModel other{
        probe, richer, licence,
        evaluator::lower(find_translation(probe, richer)->code, program.signature.name), launch};
    if (!other.program.signature.takes_the_same_as(program.signature)) return std::nullopt;
    other.evaluate();
    return other;
  } catch (const evaluator::Stop&) {
    return std::nullopt;
  }
}

void KernelModel::evaluate(const std::function<void()>& heartbeat) {
  evaluation = evaluator::evaluate(program, launch, licence,
                                   {probe.judged_items, sweeps_values(probe), heartbeat});
}

std::string macros_key(const DeviceInfo& device, const std::string& options) {
  return formatted("{} {}", device.index, options);
}

MacroStates recorded_macros(const KernelProbe& probe, const DeviceInfo& device,
                            const std::string& options) {
  const auto found = probe.device_macros.find(macros_key(device, options));
  return found == probe.device_macros.end() ? MacroStates{} : found->second;
}

}  // namespace clgauge
