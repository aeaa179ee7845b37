#include <algorithm>
#include <iostream>

#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/user_kernel.hpp"
#include "harness/layout/device_layout.hpp"
#include "harness/layout/host_layout.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/inventory.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

std::string bare_name(const std::string& name) { return name.substr(name.rfind(' ') + 1); }

const StructLayout* struct_named(const std::vector<StructLayout>& structs,
                                 const std::string& name) {
  const auto found = std::ranges::find(
      structs, bare_name(name), [](const StructLayout& layout) { return bare_name(layout.name); });
  return found == structs.end() ? nullptr : &*found;
}

const StructLayout& require_struct(const std::vector<StructLayout>& structs,
                                   const std::string& name, const std::string& file) {
  if (const StructLayout* const found = struct_named(structs, name)) return *found;
  throw UsageError(formatted("{} declares no struct named {}", file, name));
}

std::vector<StructLayout> kernel_structs(KernelProbe& probe, const std::string& file) {
  const Translation translation =
      translate(probe.source, require_compiles(probe), {"-fno-eliminate-unused-debug-types"});
  std::vector<StructLayout> structs = structs_in(
      translation, [](const std::string& home) { return !home.starts_with("opencl-c"); });
  if (structs.empty()) throw UsageError(file + " declares no struct");
  for (StructLayout& layout : structs) layout.title = "specification";
  return structs;
}

// By the name of the kernel's struct. Without --pair, structs of the same name are paired.
std::multimap<std::string, StructLayout> host_partners(const CommandLine& line,
                                                       const std::vector<StructLayout>& structs) {
  const std::string abi = lowercase(line.host_abi.value_or("native"));
  if (abi != "native" && abi != "msvc")
    throw UsageError(formatted("unknown --host-abi '{}'; choose from native, msvc", abi));
  if (!line.host && (line.host_abi || !line.pairs.empty()))
    throw UsageError("--pair and --host-abi need --host, the header with the host's structs");
  if (!line.host) return {};
  const std::vector<StructLayout> on_host = host_structs(
      *line.host, abi == "msvc" ? HostAbi::VisualStudio : HostAbi::Native, line.preprocessing);
  std::multimap<std::string, StructLayout> partners;
  for (const std::string& pair : line.pairs) {
    const std::vector<std::string> names = split(pair, '=');
    if (names.size() != 2)
      throw UsageError(formatted("--pair '{}' is not HOST_STRUCT=KERNEL_STRUCT", pair));
    partners.emplace(require_struct(structs, names[1], line.paths[0]).name,
                     require_struct(on_host, names[0], *line.host));
  }
  for (const StructLayout& layout : structs) {
    const StructLayout* const namesake = struct_named(on_host, layout.name);
    if (line.pairs.empty() && namesake != nullptr) partners.emplace(layout.name, *namesake);
  }
  if (partners.empty())
    throw UsageError(
        "the two files have no struct of the same name; give --pair HOST_STRUCT=KERNEL_STRUCT");
  for (auto& [name, layout] : partners) {
    layout.title = formatted("host {} ({})", bare_name(layout.name), abi);
    // Four floats are as good as a float4, if they are in the same places.
    if (const StructLayout& kernels = *struct_named(structs, name);
        !layout.numbers.empty() && layout.numbers == kernels.numbers)
      layout.fields = kernels.fields;
  }
  return partners;
}

// True if all agree.
bool print_layouts(const std::vector<StructLayout>& layouts) {
  std::cout << '\n' << layout_table(layouts);
  bool agree = true;
  for (const StructLayout& other : layouts) {
    const std::optional<std::string> difference = first_difference(layouts.front(), other);
    if (difference) std::cout << formatted("  On {}, {}.\n", other.title, *difference);
    agree &= !difference;
  }
  if (agree && layouts.size() > 1) std::cout << "  All agree.\n";
  return agree;
}

}  // namespace

ExitStatus layout_command(const CommandLine& line) {
  const std::string options = line.selection.options.value_or("");
  DeviceCompilers compilers(line,
                            [&](const DeviceInfo& /*device*/) { return std::vector{options}; });
  KernelProbe probe = read_user_kernel(line, std::ref(compilers));
  probe.device_macros = compilers.answers();
  const std::vector<StructLayout> structs = kernel_structs(probe, line.paths[0]);
  const std::multimap<std::string, StructLayout> partners = host_partners(line, structs);
  std::vector<std::vector<StructLayout>> tables;
  tables.reserve(structs.size());
  for (const StructLayout& layout : structs) tables.push_back({layout});

  const Inventory inventory = take_inventory();
  for (const std::string& problem : inventory.problems)
    std::cerr << "clgauge: " << printable(problem) << '\n';
  bool is_clean = true;
  bool has_measured = false;
  for (const DeviceInfo& device : select_devices(inventory, line.device)) {
    std::cout << formatted("Device {}: {}\n", device.index, device_title(device));
    const DeviceLayouts measured =
        measure_layouts(device, probe, structs, options, {line.timeouts, 1});
    for (std::size_t i = 0; i < measured.layouts.size(); ++i)
      tables[i].push_back(measured.layouts[i]);
    if (measured.layouts.empty())
      std::cout << printable(formatted("  {}: {}{}", name_of(measured.failure.status),
                                       measured.failure.reason, measured.failure.diagnosis.text()))
                << '\n';
    is_clean &= !is_finding(measured.failure.status);
    has_measured |= !measured.layouts.empty();
  }
  for (std::vector<StructLayout>& table : tables) {
    for (auto [partner, end] = partners.equal_range(table.front().name); partner != end; ++partner)
      table.push_back(partner->second);
    is_clean &= print_layouts(table);
  }
  if ((!line.device && !inventory.problems.empty()) ||
      (is_clean && !has_measured && partners.empty()))
    return ExitStatus::CouldNotRun;
  return is_clean ? ExitStatus::Clean : ExitStatus::Findings;
}

}  // namespace clgauge
