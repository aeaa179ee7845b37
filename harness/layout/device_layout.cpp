#include "harness/layout/device_layout.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "harness/base/embedded.hpp"
#include "harness/cases/kernel/kernel_verdict.hpp"
#include "harness/cases/kernel/model.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

struct Measurement {
  std::string expression;
  std::size_t* answer;
};

// The question is put as a kernel to check, whose result lists what the device stored.
CaseResult ask(const DeviceInfo& device, const KernelProbe& kernel,
               std::span<const Measurement> measurements, const std::string& options,
               const Limits& limits) {
  std::string statements;
  for (std::size_t i = 0; i < measurements.size(); ++i)
    statements += formatted("  numbers[{}] = {};\n", i, measurements[i].expression);
  KernelProbe probe{
      .name = "layout",
      .source = kernel.source + boost::replace_first_copy(
                                    std::string(embedded_file("kernels/cl/templates/layout.cl")),
                                    "$MEASUREMENTS", statements),
      .kernel = "clgauge_layout",
      .global = {1},
      .arguments = {formatted("numbers[{}]=out", measurements.size()), "room[1]=out"},
      .device_macros = kernel.device_macros};
  translate_for(probe, device.capabilities, options, recorded_macros(probe, device, options));
  CaseResult answer = ended(Reason::Undecided, "");
  std::string problem;
  const auto ignore = [](const auto&...) {};
  run_tasks(device,
            {{Case::of_kernel(CaseKind::Check, probe.name, "custom"), options,
              std::make_shared<const KernelProbe>(probe)}},
            {}, limits,
            {[&](const CaseResult& result) { answer = result; }, ignore, ignore, ignore,
             [&](const std::string& text) { problem = text; }});
  if (!problem.empty()) throw std::runtime_error(device.name + ": " + problem);
  return answer;
}

}  // namespace

DeviceLayouts measure_layouts(const DeviceInfo& device, const KernelProbe& kernel,
                              const std::vector<StructLayout>& structs, const std::string& options,
                              const Limits& limits) {
  std::vector<StructLayout> measured = structs;
  std::vector<Measurement> measurements;
  for (StructLayout& layout : measured) {
    layout.title = formatted("device {}", device.index);
    measurements.push_back({formatted("CLGAUGE_SIZE({})", layout.name), &layout.size});
    for (PlacedField& field : layout.fields) {
      measurements.push_back(
          {formatted("CLGAUGE_OFFSET({}, {})", layout.name, field.path), &field.offset});
      measurements.push_back(
          {formatted("CLGAUGE_FIELD_SIZE({}, {})", layout.name, field.path), &field.size});
    }
  }
  for (std::span<const Measurement> rest = measurements; !rest.empty();) {
    const std::span<const Measurement> batch = rest.first(std::min(rest.size(), kListedOutputs));
    const CaseResult answer = ask(device, kernel, batch, options, limits);
    if (answer.outputs.size() != batch.size() ||
        std::ranges::contains(answer.outputs, kUnwritten, &Example::got))
      return {{}, answer};
    for (std::size_t i = 0; i < batch.size(); ++i)
      *batch[i].answer = std::stoull(answer.outputs[i].got);
    rest = rest.subspan(batch.size());
  }
  return {measured, {}};
}

}  // namespace clgauge
