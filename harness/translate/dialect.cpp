#include "harness/translate/dialect.hpp"

#include <algorithm>

namespace clgauge {

std::string Dialect::name() const {
  return "CL" + std::to_string(language) + (doubles ? "+fp64" : "") + (halves ? "+fp16" : "") +
         (single_constant ? "+single-constant" : "") + (fast_relaxed ? "+fast-relaxed" : "") +
         (unpacked ? "+unpacked" : "") + (wide_literals ? "+wide-literals" : "");
}

Dialect Dialect::simplest_for(const KernelProbe& probe) const {
  const auto mentions = [&](const char* word) { return probe.source.contains(word); };
  Dialect simplest{12,
                   doubles,
                   halves && mentions("cl_khr_fp16"),
                   single_constant && doubles,
                   fast_relaxed && mentions("__FAST_RELAXED_MATH__"),
                   unpacked && mentions("packed"),
                   wide_literals && single_constant && doubles};
  const auto oldest = probe.translations.find(simplest.name());
  if (oldest != probe.translations.end() && oldest->second.code.empty())
    simplest.language = std::clamp(language, 12, 30);
  return simplest;
}

const Translation* find_translation(const KernelProbe& probe, const Dialect& dialect) {
  const auto found = probe.translations.find(dialect.simplest_for(probe).name());
  return found == probe.translations.end() ? nullptr : &found->second;
}

}  // namespace clgauge
