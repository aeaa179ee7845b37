#include "harness/translate/translate.hpp"

#include <regex>
#include <set>

#include "harness/translate/source_lines.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// Clang ignores -cl-single-precision-constant next to a double, as the drivers built on it do.
std::string with_float_literals(const std::string& source) {
  static const std::regex token(
      R"("[^"\n]{0,500}"|[A-Za-z_]\w{0,500}|\.?\d([eEpP][-+]|[\w.]){0,500})");
  static const std::regex is_double(
      R"((\d*\.\d*|\d+(?=[eE]))([eE][-+]?\d+)?|0[xX][\da-fA-F.]+[pP][-+]?\d+)");
  static const std::regex is_constant(
      "M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)");
  std::string rewritten;
  auto rest = source.begin();
  for (std::sregex_iterator word(source.begin(), source.end(), token);
       word != std::sregex_iterator(); ++word) {
    rewritten.append(rest, (*word)[0].second);
    rest = (*word)[0].second;
    if (std::regex_match(word->str(), is_double)) rewritten += 'f';
    if (std::regex_match(word->str(), is_constant)) rewritten += "_F";
  }
  return rewritten.append(rest, source.end());
}

// Compilers fuse across statements unless the pragma is off, so "on" must mean that here too.
std::string with_free_contraction(const std::string& source) {
  static const std::regex on(R"(OPENCL[ \t]+FP_CONTRACT[ \t]+(ON|DEFAULT))");
  return std::regex_replace(source, on, "clang fp contract(fast)");
}

}  // namespace

ClangRun preprocess(const std::string& source, const std::vector<std::string>& more_words) {
  std::vector<std::string> words{"-E",
                                 "-w",
                                 "-x",
                                 "cl",
                                 "-target",
                                 "spir64",
                                 "-nostdlibinc",
                                 "-cl-std=CL1.2",
                                 "-DCLGAUGE_REFERENCE"};
  words.insert(words.end(), more_words.begin(), more_words.end());
  return invoke_clang(source, words);
}

Translation translate(const std::string& source, const Dialect& dialect,
                      const std::vector<std::string>& more_words) {
  const auto sign = [](bool present) { return present ? '+' : '-'; };
  std::vector<std::string> words{
      "-x", "cl", "-target", "spir64", "-cl-kernel-arg-info", "-Xclang", "-ffp-contract=fast",
      // Or else `always_inline` is obeyed, which leaves words that the evaluator does not know.
      "-Xclang", "-disable-llvm-passes",
      // A helper that is only `inline` would otherwise have no body.
      "-fgnu89-inline", "-DCLGAUGE_REFERENCE",
      formatted("-cl-std=CL{}.{}", dialect.language / 10, dialect.language % 10), "-Xclang",
      formatted("-cl-ext={0}cl_khr_fp64,{0}__opencl_c_fp64,{1}cl_khr_fp16", sign(dialect.doubles),
                sign(dialect.halves))};
  if (dialect.fast_relaxed) words.emplace_back("-D__FAST_RELAXED_MATH__");
  if (dialect.wide_literals) words.emplace_back("-cl-single-precision-constant");
  if (dialect.unpacked) words.insert(words.end(), {"-Dpacked=", "-D__packed__="});
  for (const std::string_view name : kUndefinedWarnings) words.push_back(formatted("-W{}", name));
  for (const std::string_view name : kAmbiguityWarnings) words.push_back(formatted("-W{}", name));
  words.insert(words.end(), more_words.begin(), more_words.end());
  const std::string text = with_free_contraction(
      dialect.single_constant && !dialect.wide_literals ? with_float_literals(source) : source);
  return run_clang(without_file_access(pin_lines(dialect.macros) + text), words);
}

const Translation& ensure_translation(KernelProbe& probe, const Dialect& dialect) {
  // If OpenCL C 1.2 turns out not to do, the simplest dialect changes.
  while (find_translation(probe, dialect) == nullptr) {
    const Dialect simplest = dialect.simplest_for(probe);
    probe.translations[simplest.name()] = translate(probe.source, simplest);
  }
  return *find_translation(probe, dialect);
}

void translate_for_all_devices(KernelProbe& probe, const MacroQuestions& questions) {
  for (const Dialect& dialect : all_dialects()) {
    std::set<MacroStates> all;
    for (const VersionMacros versions : kUsualVersions)
      all.insert(assumed_macros(questions, dialect, versions));
    for (const MacroStates& macros : all) ensure_translation(probe, dialect.with(macros));
  }
}

}  // namespace clgauge
