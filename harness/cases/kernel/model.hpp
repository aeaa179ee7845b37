// A probe as one device and set of options should read it, and what it may then compute.
#pragma once

#include "harness/device/info.hpp"
#include "harness/translate/dialect.hpp"
#include "reference/evaluator/evaluation.hpp"

namespace clgauge {

Dialect dialect_for(const Capabilities& device, std::string_view options);

// Adds all the translations that a case may need on this device.
void translate_for(KernelProbe& probe, const Capabilities& device, const std::string& options,
                   const MacroStates& macros = {});
// Without Clang, the probe makes do with those that it has.
void translate_where_possible(KernelProbe& probe, const Capabilities& device,
                              const std::string& options, const MacroStates& macros);

struct KernelModel {
  const KernelProbe& probe;
  Dialect dialect;
  evaluator::Licence licence;
  evaluator::Program program;
  Launch launch;
  evaluator::Evaluation evaluation{};

  // The probe must compile in the dialect. Throws evaluator::Stop and UsageError.
  static KernelModel of(const KernelProbe& probe, const Dialect& dialect,
                        const evaluator::Licence& licence, std::uint64_t seed);
  void evaluate(const std::function<void()>& heartbeat = {});

  // OpenCL C 6.3.1.1: without fp64, a compiler may demote double literals, but need not. This is
  // the other reading, evaluated, if there is one.
  [[nodiscard]] std::optional<KernelModel> with_double_literals() const;

  // By Space.
  [[nodiscard]] std::array<std::size_t, 4> variable_bytes() const {
    std::array<std::size_t, 4> bytes{};
    for (const evaluator::Object& object : program.objects)
      bytes.at(static_cast<std::size_t>(object.space)) += object.size;
    return bytes;
  }

  [[nodiscard]] bool is_complete() const { return evaluation.items == volume(launch.global); }
};

// Whether the probe has a translation for the dialect, and that compiled.
bool compiles(const KernelProbe& probe, const Dialect& dialect);

// In KernelProbe::device_macros.
std::string macros_key(const DeviceInfo& device, const std::string& options);
// Empty if the probe has none for this device and these options.
MacroStates recorded_macros(const KernelProbe& probe, const DeviceInfo& device,
                            const std::string& options);

}  // namespace clgauge
