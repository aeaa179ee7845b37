#include "harness/translate/predefined.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <regex>
#include <set>

#include "harness/translate/source_lines.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

using NameSet = std::set<std::string>;

bool name_matches(const std::string& name, const std::regex& pattern) {
  constexpr std::size_t kLongestName = 200;  // std::regex recurses on each character
  return name.size() < kLongestName && std::regex_match(name, pattern);
}

// The specification gives these their values, and a driver's own word is not taken for those.
bool is_standard_macro(const std::string& name) {
  static const std::regex standard(
      "M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)(_F)?|"
      "(FLT|DBL)_(DIG|MANT_DIG|(MAX|MIN)(_10_EXP|_EXP)?|RADIX|EPSILON)|CHAR_BIT|"
      "(S?CHAR|SHRT|INT|LONG)_(MAX|MIN)|U(CHAR|SHRT|INT|LONG)_MAX|MAXFLOAT|HUGE_VALF?|INFINITY|NAN|"
      R"(NULL|CL_VERSION_\d_\d|CLK_\w+|__ENDIAN_LITTLE__|__FILE__|__LINE__|__has_[a-z_]+)");
  return name_matches(name, standard);
}

bool follows_dialect(const std::string& name) {
  return name == "cl_khr_fp64" || name == "cl_khr_fp16" || name == "__opencl_c_fp64" ||
         name == "__FAST_RELAXED_MATH__";
}

bool varies_in_code(const std::string& name) {
  static const std::regex varying(
      "FP_ILOGB(0|NAN)|__(?!(FILE|LINE|DATE|TIME|COUNTER|VA_ARGS|VA_OPT|FUNCTION|PRETTY_FUNCTION)__"
      ")"
      "[A-Z0-9_]+__");
  return (name.starts_with("__") || name.starts_with("FP_")) && name_matches(name, varying);
}

class QuestionFinder {
 public:
  explicit QuestionFinder(const std::string& source) {
    std::vector<SourceLine> lines = source_lines(source);
    std::erase_if(lines, [](const SourceLine& line) {
      return line.directive.empty() && line.tokens.empty();
    });
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const bool is_inner = i > 0 && i + 1 < lines.size();
      read(lines[i], is_inner && is_guard(lines[i - 1], lines[i], lines[i + 1]));
    }
  }

  [[nodiscard]] MacroQuestions questions() const {
    MacroQuestions questions;
    for (const std::string& name : open_) {
      questions[name] =
          valued_.contains(name) && !is_standard_macro(name) && !follows_dialect(name);
      if (!name.starts_with("__has_") || name.starts_with("__has_include")) continue;
      // A macro may stand between the operator and its operand.
      for (const std::string& operand : operands_)
        questions[formatted("{}({})", name, operand)] = true;
    }
    return questions;
  }

 private:
  struct Branch {
    bool is_guarded = false;  // by a header's guard, and so certainly read
    NameSet settled{};
  };

  [[nodiscard]] static bool is_guard(const SourceLine& before, const SourceLine& line,
                                     const SourceLine& after) {
    return before.directive == "line" && line.directive == "ifndef" && line.tokens.size() == 1 &&
           after.directive == "define" && after.tokens == line.tokens &&
           !line.tokens[0].starts_with("cl_") && !line.tokens[0].starts_with("__OPENCL_");
  }

  [[nodiscard]] bool is_settled(const std::string& name) const {
    return std::ranges::any_of(branches_,
                               [&](const Branch& branch) { return branch.settled.contains(name); });
  }

  void read(const SourceLine& line, bool guards) {
    const std::string& directive = line.directive;
    if (branches_.size() > 1 && (directive.starts_with("el") || directive == "endif")) {
      Branch ended = std::exchange(branches_.back(), {});
      if (directive == "endif") branches_.pop_back();
      if (directive == "endif" && ended.is_guarded) branches_.back().settled.merge(ended.settled);
    }
    if (line.is_conditional()) {
      if (!guards) depend_on(line.tokens);
      if (!directive.ends_with("def")) note_values(line.tokens);
      if (directive.starts_with("if")) branches_.push_back({guards && !is_settled(line.tokens[0])});
    } else if ((directive == "define" || directive == "undef") && !line.tokens.empty()) {
      branches_.back().settled.insert(line.tokens[0]);
      std::vector<std::string>& body = bodies_[line.tokens[0]];
      body.insert(body.end(), line.tokens.begin() + 1, line.tokens.end());
      note_values(std::span(line.tokens).subspan(1));
    } else if (directive.empty()) {
      note_values(line.tokens);
    }
  }

  void note_values(std::span<const std::string> tokens) {
    bool is_tested = false;
    for (const std::string& token : tokens) {
      if (!is_identifier(token) || std::exchange(is_tested, token == "defined")) continue;
      valued_.insert(token);
      if (varies_in_code(token) && !is_settled(token)) open_.insert(token);
    }
  }

  void depend_on(const std::vector<std::string>& condition) {
    NameSet seen{"defined"};
    for (std::vector<const std::vector<std::string>*> pending{&condition}; !pending.empty();) {
      const std::vector<std::string>& tokens = *pending.back();
      pending.pop_back();
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!is_identifier(tokens[i])) continue;
        if (i > 1 && tokens[i - 1] == "(" && tokens[i - 2] != "defined")
          operands_.insert(tokens[i]);
        if (!seen.insert(tokens[i]).second) continue;
        if (!is_settled(tokens[i])) open_.insert(tokens[i]);
        if (const auto body = bodies_.find(tokens[i]); body != bodies_.end())
          pending.push_back(&body->second);
      }
    }
    depend_on_pasted(seen);
  }

  // As in `defined(cl_khr_##name)`.
  void depend_on_pasted(const NameSet& words) {
    for (const std::string& start : words) {
      const bool is_vendors = start.starts_with("cl_") || start.starts_with("__");
      if (!is_vendors || !start.ends_with('_') || start.ends_with("__")) continue;
      for (const std::string& end : words) {
        if (is_settled(start + end)) continue;
        open_.insert(start + end);
        valued_.insert(start + end);
      }
    }
  }

  std::vector<Branch> branches_{Branch{}};
  std::map<std::string, std::vector<std::string>> bodies_;  // of all of a macro's definitions
  NameSet open_;
  NameSet valued_;
  NameSet operands_;
};

std::string assumed_state(const std::string& name, bool needs_value, const Dialect& dialect,
                          VersionMacros versions) {
  const bool is_device_version = name == "__OPENCL_VERSION__";
  const bool is_version = is_device_version || name == "__OPENCL_C_VERSION__";
  if (is_version && needs_value)
    return std::to_string(is_device_version ? versions.device : versions.language);
  const bool is_defined =
      is_version || is_standard_macro(name) || name.starts_with("FP_ILOGB") ||
      (name == "cl_khr_fp64" && dialect.doubles) || (name == "cl_khr_fp16" && dialect.halves) ||
      (name == "__opencl_c_fp64" && dialect.doubles && versions.language >= 300) ||
      (name == "__FAST_RELAXED_MATH__" && dialect.fast_relaxed);
  return std::string(is_defined ? kDefinedMacro : kUndefinedMacro);
}

// Keeps the translations for the macros `from`, as those for the macros `to`.
void rename_translations(KernelProbe& probe, const std::function<MacroStates(const Dialect&)>& from,
                         const std::function<MacroStates(const Dialect&)>& to) {
  std::map<std::string, Translation> renamed;
  for (const Dialect& dialect : all_dialects()) {
    if (auto found = probe.translations.extract(dialect.with(from(dialect)).name()))
      renamed[dialect.with(to(dialect)).name()] = std::move(found.mapped());
  }
  probe.translations = std::move(renamed);
}

MacroStates no_macros(const Dialect& /*dialect*/) { return {}; }

// The pinned names, and the length of their directives. Those of -D come next, and each defines.
std::pair<std::vector<std::string>, std::size_t> leading_pins(std::string_view source) {
  constexpr std::string_view kUndef = "#undef ";
  std::vector<std::string> names;
  std::string_view rest = source;
  while (rest.starts_with(kUndef) && rest.contains('\n')) {
    const std::string name(rest.substr(kUndef.size(), rest.find('\n') - kUndef.size()));
    const std::string version = formatted("#define {} 120\n", name);
    std::string_view next = rest.substr(rest.find('\n') + 1);
    if (name.starts_with("__OPENCL_") && next.starts_with(version) &&
        !std::ranges::contains(names, name)) {
      next.remove_prefix(version.size());
    } else if (next.starts_with("#define ")) {
      break;
    }
    names.push_back(name);
    rest = next;
  }
  return {names, source.size() - rest.size()};
}

}  // namespace

MacroQuestions macro_questions(const std::string& source) {
  return QuestionFinder(source).questions();
}

MacroQuestions macro_questions(const KernelProbe& probe) {
  MacroQuestions questions = macro_questions(probe.source);
  // An expression's conditionals are clgauge's own.
  if (probe.is_expression)
    std::erase_if(questions, [](const auto& question) { return follows_dialect(question.first); });
  return questions;
}

MacroStates assumed_macros(const MacroQuestions& questions, const Dialect& dialect,
                           VersionMacros versions) {
  MacroStates macros;
  for (const auto& [name, needs_value] : questions) {
    if (is_identifier(name)) macros[name] = assumed_state(name, needs_value, dialect, versions);
  }
  return macros;
}

std::vector<MacroStates> all_assumed_macros(const MacroQuestions& questions) {
  std::vector<MacroStates> all;
  for (const VersionMacros versions : kUsualVersions) {
    for (unsigned choice = 0; choice < 8; ++choice) {
      const Dialect dialect{.doubles = (choice & 1U) == 0,
                            .halves = (choice & 2U) == 0,
                            .fast_relaxed = (choice & 4U) != 0};
      MacroStates macros = assumed_macros(questions, dialect, versions);
      if (!std::ranges::contains(all, macros)) all.push_back(std::move(macros));
    }
  }
  return all;
}

std::string pin_lines(const MacroStates& macros) {
  std::string removals;
  std::string definitions;
  for (const auto& [name, state] : macros) {
    const std::size_t bracket = name.find('(');
    if (bracket != std::string::npos) {
      if (state == kUndefinedMacro) continue;
      definitions += formatted(
          "#undef {0}\n#define {0}(x) CLGAUGE{0}_##x\n#define CLGAUGE{0}_{1} {2}\n",
          name.substr(0, bracket), name.substr(bracket + 1, name.size() - bracket - 2), state);
    } else if (state == kUndefinedMacro) {
      removals += formatted("#undef {}\n", name);
    } else if (state == kDefinedMacro && !follows_dialect(name)) {
      // It may be a built-in function, which must keep its meaning.
      definitions += formatted("#ifndef {0}\n#define {0} {0}\n#endif\n", name);
    } else {
      definitions.insert(0, formatted("#undef {0}\n#define {0} {1}\n", name,
                                      state == kDefinedMacro ? "1" : state));
    }
  }
  return removals + definitions;
}

MacroStates unusual_macros(const MacroStates& macros, const Dialect& dialect) {
  MacroStates unusual = macros;
  std::erase_if(unusual, [&](const auto& macro) {
    const auto& [name, state] = macro;
    return (is_standard_macro(name) || follows_dialect(name)) &&
           state == assumed_state(name, false, dialect, {});
  });
  return unusual;
}

void pin_macros(KernelProbe& probe, const MacroStates& macros, const MacroStates& pinned) {
  const auto as_translated = [&](const Dialect& dialect) {
    MacroStates all = pinned;
    for (const std::string& name : macros | std::views::keys)
      all.try_emplace(name, assumed_state(name, false, dialect, {}));
    return all;
  };
  rename_translations(probe, as_translated, no_macros);
  probe.source.insert(0, pin_lines(pinned));
  probe.device_macros.clear();
}

void pin_assumed_macros(KernelProbe& probe) {
  static const std::regex reserved("(cl_|cles_|__|FP_FAST_FMA|POCL_|CLGAUGE_).*");
  const MacroStates macros = assumed_macros(macro_questions(probe), {});
  MacroStates pinned = unusual_macros(macros, {});
  std::erase_if(pinned, [](const auto& macro) {
    return macro.second == kDefinedMacro || !name_matches(macro.first, reserved);
  });
  pin_macros(probe, macros, pinned);
}

std::vector<std::string> pinned_names(const std::string& source) {
  return leading_pins(source).first;
}

void unpin_macros(KernelProbe& probe) {
  // Then its translations name their macros already.
  if (std::ranges::any_of(probe.translations | std::views::keys, Dialect::names_macros)) return;
  probe.source.erase(0, leading_pins(probe.source).second);
  const MacroQuestions questions = macro_questions(probe);
  rename_translations(probe, no_macros,
                      [&](const Dialect& dialect) { return assumed_macros(questions, dialect); });
}

}  // namespace clgauge
