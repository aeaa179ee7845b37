#include "harness/cases/kernel/settings.hpp"

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/argument_spec.hpp"

namespace clgauge {
namespace {

std::vector<std::size_t> parse_extent(const std::string& text, const std::string& what) {
  std::vector<std::size_t> extent;
  for (const std::string& size : split(text, ','))
    extent.push_back(parse_count(size, "each " + what + " size", 1, kMostWorkItems));
  check_extent(extent, formatted("the {} size '{:.40}'", what, text));
  return extent;
}

BehaviourMarker parse_marker(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::size_t gap = text.find_first_of(" \t", equals);
  const double value =
      gap == std::string::npos ? kNan : parse_real(text.substr(equals + 1, gap - equals - 1));
  if (std::isnan(value))
    throw UsageError(formatted("'@reveals {:.80}' is not ELEMENT=VALUE WORDS", text));
  return {trimmed(text.substr(0, equals)), value, trimmed(text.substr(gap))};
}

}  // namespace

KernelSettings settings_in(const std::string& source) {
  KernelSettings settings;
  for (const std::string& line : split(source, '\n')) {
    const std::string comment = line.starts_with("//") ? trimmed(line.substr(2)) : "";
    if (!comment.starts_with('@')) continue;
    const std::size_t gap = std::min(comment.find_first_of(" \t"), comment.size());
    const std::string key = lowercase(comment.substr(1, gap - 1));
    const std::string value = trimmed(comment.substr(gap));
    // Any other word may be for Doxygen.
    if (key == "kernel") settings.kernel = value;
    if (key == "global") settings.global = value;
    if (key == "local") settings.local = value;
    if (key == "reveals") settings.markers.push_back(parse_marker(value));
    if (key == "arg" && value.contains('=')) settings.arguments.push_back(value);
  }
  return settings;
}

void apply_settings(KernelProbe& probe, const KernelSettings& settings) {
  if (settings.kernel) probe.kernel = *settings.kernel;
  if (settings.global) probe.global = parse_extent(*settings.global, "global");
  if (settings.local) probe.local = parse_extent(*settings.local, "local");
  for (const std::string& argument : settings.arguments) {
    const std::string name = ArgumentSpec::parse(argument).name;
    std::erase_if(probe.arguments,
                  [&](const std::string& old) { return ArgumentSpec::parse(old).name == name; });
  }
  probe.arguments.insert(probe.arguments.end(), settings.arguments.begin(),
                         settings.arguments.end());
}

}  // namespace clgauge
