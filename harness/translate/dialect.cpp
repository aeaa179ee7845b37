#include "harness/translate/dialect.hpp"

#include <algorithm>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// Some compilers read a newer language than the options ask for, and their macro tells which.
Version version_told(const KernelProbe& probe, const MacroStates& macros) {
  for (const Version version : {31, 30, 20}) {
    const MacroStates::value_type told{"__OPENCL_C_VERSION__", std::to_string(version * 10)};
    if (std::ranges::contains(macros, told) ||
        probe.source.contains(formatted("#define {} {}\n", told.first, told.second)))
      return version;
  }
  return 0;
}

}  // namespace

Dialect Dialect::with(MacroStates others) const {
  Dialect dialect = *this;
  dialect.macros = std::move(others);
  return dialect;
}

std::string Dialect::name() const {
  std::string states;
  for (const auto& [macro, state] : macros) states += formatted(" {}={}", macro, state);
  return "CL" + std::to_string(language) + (doubles ? "+fp64" : "") + (halves ? "+fp16" : "") +
         (single_constant ? "+single-constant" : "") + (fast_relaxed ? "+fast-relaxed" : "") +
         (unpacked ? "+unpacked" : "") + (wide_literals ? "+wide-literals" : "") + states;
}

Dialect Dialect::simplest_for(const KernelProbe& probe) const {
  const auto mentions = [&](const char* word) { return probe.source.contains(word); };
  Dialect simplest{12,
                   doubles,
                   halves && mentions("cl_khr_fp16"),
                   single_constant && doubles,
                   fast_relaxed && mentions("__FAST_RELAXED_MATH__"),
                   unpacked && mentions("packed"),
                   wide_literals && single_constant && doubles,
                   macros};
  const auto oldest = probe.translations.find(simplest.name());
  if (oldest != probe.translations.end() && oldest->second.code.empty())
    simplest.language = std::clamp(std::max(language, version_told(probe, macros)), 12, 30);
  return simplest;
}

std::vector<Dialect> all_dialects() {
  std::vector<Dialect> all;
  for (const Version language : {12, 20, 30}) {
    for (unsigned choice = 0; choice < 48; ++choice) {
      const auto has = [choice](unsigned bit) { return (choice >> bit & 1U) != 0; };
      all.push_back({language, has(0), has(1), has(2), has(3), has(4), has(5)});
    }
  }
  return all;
}

const Translation* find_translation(const KernelProbe& probe, const Dialect& dialect) {
  const auto found = probe.translations.find(dialect.simplest_for(probe).name());
  return found == probe.translations.end() ? nullptr : &found->second;
}

}  // namespace clgauge
