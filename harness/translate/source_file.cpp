#include "harness/translate/source_file.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>

#include "harness/base/errors.hpp"
#include "harness/translate/includes.hpp"
#include "harness/translate/source_lines.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// Holds for a compiler with these macros, and for no other of `all`.
std::string condition_for(const MacroStates& macros, const std::vector<MacroStates>& all) {
  std::vector<std::string> terms{"1"};
  for (const auto& [name, state] : macros) {
    const auto agrees = [&](const MacroStates& other) {
      return other.contains(name) && other.at(name) == state;
    };
    if (std::ranges::all_of(all, agrees)) continue;
    const bool is_call = !is_identifier(name);
    if (!is_call)
      terms.push_back(formatted("{}defined({})", state == kUndefinedMacro ? "!" : "", name));
    if (state != kUndefinedMacro && state != kDefinedMacro)
      terms.push_back(formatted("({}) == ({})", name, state));
  }
  return boost::join(terms, " && ");
}

// True if there was anything to add.
bool add_questions(MacroQuestions& asked, const MacroQuestions& more) {
  const MacroQuestions before = asked;
  for (const auto& [name, needs_value] : more) asked[name] |= needs_value;
  return asked != before;
}

class KernelReader {
 public:
  KernelReader(const std::filesystem::path& file, const Preprocessing& preprocessing)
      : file_(file),
        folders_(preprocessing.include_folders),
        definitions_(definition_lines(preprocessing)),
        text_(read_source_file(file)) {}

  Inlined read(const AskCompilers& ask) {
    // A first reading, only to learn what to ask.
    const Inlined guess = settled(macro_questions(definitions_ + text_), [](const auto& questions) {
      return std::vector{assumed_macros(questions, {})};
    });
    const MacroQuestions questions = macro_questions(guess.source);
    return questions.empty() ? guess : settled(questions, ask);
  }

 private:
  // A header that the answers let in may raise more questions.
  Inlined settled(MacroQuestions questions, const AskCompilers& ask) {
    while (true) {
      std::vector<MacroStates> answers = ask(questions);
      if (answers.empty()) answers.push_back(assumed_macros(questions, {}));
      Inlined whole = for_all(answers);
      if (!add_questions(questions, macro_questions(whole.source))) return whole;
    }
  }

  // Where compilers include different headers, each finds its own text under a conditional.
  Inlined for_all(const std::vector<MacroStates>& answers) {
    Inlined whole{definitions_};
    std::map<std::string, std::vector<std::string>> conditions;
    for (const MacroStates& macros : answers) {
      const Inlined& one = for_one(macros);
      conditions[one.source].push_back(condition_for(macros, answers));
      whole.headers.insert(one.headers.begin(), one.headers.end());
      if (!whole.refusal) whole.refusal = one.refusal;
    }
    std::size_t number = 0;
    for (const auto& [source, alternatives] : conditions) {
      if (++number < conditions.size()) {
        whole.source +=
            formatted("#{}if {}\n", number > 1 ? "el" : "", boost::join(alternatives, " || "));
      } else if (number > 1) {
        whole.source += "#else\n";
      }
      whole.source += source;
    }
    if (number > 1) whole.source += "#endif\n";
    return whole;
  }

  const Inlined& for_one(const MacroStates& macros) {
    if (!readings_.contains(macros))
      readings_[macros] = inline_includes(file_, text_, pin_lines(macros) + definitions_, folders_);
    return readings_[macros];
  }

  std::filesystem::path file_;
  std::vector<std::string> folders_;
  std::string definitions_;
  std::string text_;
  std::map<MacroStates, Inlined> readings_;
};

}  // namespace

std::string definition_lines(const Preprocessing& preprocessing) {
  std::string start;
  for (const std::string& definition : preprocessing.definitions) {
    const std::size_t equals = definition.find('=');
    if (equals == 0 || definition.empty() || definition.ends_with('\\') ||
        definition.find_first_of("\n\r") != std::string::npos)
      throw UsageError(formatted("-D '{}' is not NAME or NAME=VALUE, on one line", definition));
    start += formatted("#undef {}\n#define {} {}\n",
                       definition.substr(0, definition.find_first_of("=(")),
                       definition.substr(0, equals),
                       equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  return start;
}

KernelText self_contained_source(const std::filesystem::path& file,
                                 const Preprocessing& preprocessing, const AskCompilers& ask) {
  Inlined whole = KernelReader(file, preprocessing).read(ask);
  if (whole.refusal) throw UsageError(*whole.refusal);
  return {with_bytes_escaped(whole.source), std::move(whole.headers)};
}

}  // namespace clgauge
