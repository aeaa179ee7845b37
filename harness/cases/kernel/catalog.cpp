#include "harness/cases/kernel/catalog.hpp"

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/generator.hpp"
#include "harness/cases/kernel/settings.hpp"
#include "harness/model/case.hpp"
#include "harness/record/package.hpp"
#include "harness/system/host.hpp"

namespace clgauge {

std::vector<std::string> parse_kernels(std::string_view glob) {
  const std::string lower = lowercase(glob);
  if (lower.starts_with(kGeneratedPrefix)) return generated_names(lower);
  std::vector<std::string> known;
  for (const ShippedText& shipped : shipped_texts()) {
    if (shipped.dialect.empty()) known.emplace_back(shipped.probe);
  }
  std::vector<std::string> found = known;
  std::erase_if(found, [&](const std::string& name) { return !matches_glob(lower, name); });
  if (found.empty())
    throw UsageError(formatted("unknown kernel '{}'; {}", glob, suggestion(lower, known)));
  return found;
}

KernelProbe shipped_probe(const std::string& name) {
  KernelProbe probe{name, name.starts_with(kGeneratedPrefix) ? generated_source(name) : ""};
  if (const char* const folder = std::getenv("CLGAUGE_TRANSLATIONS");
      folder != nullptr && !probe.source.empty()) {
    const std::filesystem::path file = std::filesystem::path(folder) / (name + ".json");
    const KernelProbe stored = std::filesystem::exists(file) ? read_package(file) : KernelProbe{};
    if (stored.source == probe.source) probe.translations = stored.translations;
  }
  for (const ShippedText& shipped : shipped_texts()) {
    if (shipped.probe != name) continue;
    if (shipped.dialect.empty()) {
      probe.source = shipped.text;
    } else {
      probe.translations[std::string(shipped.dialect)] = {shipped.text, shipped.errors};
    }
  }
  apply_settings(probe, settings_in(probe.source));
  return probe;
}

}  // namespace clgauge
