#include "reference/evaluator/ir_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

using Form = IrInstruction::Form;

// None of the words in these lists changes a value: they say how to link or to pass one, repeat a
// rule of the source language, or advise an optimiser.
constexpr std::string_view kLinkageWords =
    "private internal weak weak_odr linkonce_odr available_externally common dso_local hidden "
    "protected unnamed_addr local_unnamed_addr";
constexpr std::string_view kConventions = "spir_func spir_kernel";
constexpr std::string_view kPassingWords =
    "noundef signext zeroext noalias nonnull nocapture readonly readnone writeonly writable "
    "dead_on_unwind dead_on_return";
constexpr std::string_view kAttachments =
    "!dbg !fpmath !llvm.loop !nontemporal !nosanitize !annotation !kernel_arg_addr_space "
    "!kernel_arg_access_qual !kernel_arg_type !kernel_arg_base_type !kernel_arg_type_qual "
    "!kernel_arg_name !reqd_work_group_size !work_group_size_hint !vec_type_hint "
    "!intel_reqd_sub_group_size";

constexpr std::string_view kFastMathFlags = "contract reassoc nnan ninf nsz arcp afn fast";
// Of the flags on integers only nsw is modelled. The others promise what Clang has proved.
constexpr std::string_view kWrapFlags = "nsw nuw";

struct OpcodeGroup {
  std::string_view opcodes;
  Form form;
  std::string_view flags{};
};

constexpr auto kOpcodeGroups = std::to_array<OpcodeGroup>({
    {"load", Form::Load, "volatile"},
    {"store", Form::Store, "volatile"},
    {"alloca", Form::Allocate},
    {"getelementptr", Form::Index, kIndexFlags},
    {"call", Form::Call, kFastMathFlags},
    {"fadd fsub fmul fdiv", Form::Binary, kFastMathFlags},
    {"add sub mul shl", Form::Binary, kWrapFlags},
    {"sdiv udiv lshr ashr", Form::Binary, "exact"},
    {"srem urem and or xor", Form::Binary},
    {"fneg", Form::Negate, kFastMathFlags},
    {"fcmp", Form::Compare, kFastMathFlags},
    {"icmp", Form::Compare},
    {"fpext fptrunc", Form::Cast, kFastMathFlags},
    {"trunc zext sext fptosi fptoui sitofp uitofp ptrtoint inttoptr bitcast addrspacecast",
     Form::Cast},
    {"select", Form::Select, kFastMathFlags},
    {"extractelement", Form::Extract},
    {"insertelement", Form::Insert},
    {"shufflevector", Form::Shuffle},
    {"phi", Form::Phi, kFastMathFlags},
    {"br", Form::Branch},
    {"switch", Form::Switch},
    {"ret", Form::Return},
    {"unreachable", Form::Unreachable},
});

// Calls `read_item` for each item of a list in parentheses.
void read_list(Tokens& tokens, const auto& read_item) {
  tokens.expect("(");
  for (bool first = true; !tokens.accept(")"); first = false) {
    if (!first) tokens.expect(",");
    read_item();
  }
}

// Those of a parameter, an argument or a result. Returns the struct that is passed by value, if
// any.
const IrType* read_passing_words(Tokens& tokens, ValueReader& values) {
  const IrType* copied = nullptr;
  while (true) {
    if (tokens.accept("align")) {
      tokens.count();
    } else if (tokens.accept("byval")) {
      read_list(tokens, [&] { copied = &values.type(tokens); });
    } else if (tokens.accept("sret")) {
      read_list(tokens, [&] { values.type(tokens); });
    } else if (!tokens.accept_among(kPassingWords)) {
      return copied;
    }
  }
}

const IrType& read_result_type(Tokens& tokens, ValueReader& values) {
  tokens.accept_among(kConventions);
  read_passing_words(tokens, values);
  return values.type(tokens);
}

void read_linkage_words(Tokens& tokens) {
  while (tokens.accept_among(kLinkageWords)) {
  }
}

// The words of the group, such as `nounwind`, are not part of a translation.
void read_attribute_group(Tokens& tokens) {
  if (tokens.peek().starts_with('#') && whole_token_as<std::size_t>(tokens.peek().substr(1)))
    tokens.next();
}

// Such as `!dbg !12`, and then `node` is set.
void read_attachment(Tokens& tokens, std::string_view& node) {
  const std::string_view kind = tokens.next();
  if (!is_among(kind, kAttachments)) tokens.refuse(kind);
  const std::string_view attached = tokens.name('!');
  if (kind == "!dbg") node = attached;
}

// What may end an instruction or a variable, each after a comma.
void read_line_end(Tokens& tokens, std::size_t& alignment, std::string_view& node) {
  while (tokens.accept(",")) {
    if (tokens.accept("align")) {
      alignment = tokens.count();
      if (!std::has_single_bit(alignment)) tokens.refuse("align");
    } else {
      read_attachment(tokens, node);
    }
  }
  tokens.expect_end();
}

class InstructionReader {
 public:
  InstructionReader(std::string_view line, ValueReader& values) : tokens_(line), values_(values) {}

  // Nothing for a note to a debugger that declares no variable.
  std::optional<IrInstruction> read() && {
    if (tokens_.peek().starts_with('%')) {
      read_.result = tokens_.next();
      tokens_.expect("=");
    }
    tokens_.accept("tail");
    read_.opcode = tokens_.next();
    if (read_.opcode.starts_with('#')) {
      read_debug_note(read_.opcode);
    } else {
      read_form_and_flags();
      read_operands();
    }
    read_line_end(tokens_, read_.alignment, read_.location);
    return is_idle_ ? std::nullopt : std::optional(std::move(read_));
  }

 private:
  void read_form_and_flags() {
    const auto* const group = std::ranges::find_if(kOpcodeGroups, [&](const OpcodeGroup& each) {
      return is_among(read_.opcode, each.opcodes);
    });
    if (group == kOpcodeGroups.end()) tokens_.refuse(read_.opcode);
    read_.form = group->form;
    while (is_among(tokens_.peek(), group->flags)) {
      const std::string_view flag = tokens_.next();
      read_.must_not_overflow |= flag == "nsw";
      read_.is_in_bounds |= flag == "inbounds";
      read_.contracts |= flag == "contract" || flag == "fast";
      read_.is_relaxed |= flag != "contract" && is_among(flag, kFastMathFlags);
    }
  }

  void read_operands() {
    switch (read_.form) {
      case Form::Allocate: return read_type();
      case Form::Load:
      case Form::Index: return read_access();
      case Form::Negate: return read_typed_values(1);
      case Form::Store:
      case Form::Extract: return read_typed_values(2);
      case Form::Select:
      case Form::Insert:
      case Form::Shuffle: return read_typed_values(3);
      case Form::Compare: read_predicate(); [[fallthrough]];
      case Form::Binary:
        read_typed_values(1);
        tokens_.expect(",");
        return read_value(*read_.operands[0].type);
      case Form::Cast:
        read_typed_values(1);
        tokens_.expect("to");
        return read_type();
      case Form::Call: return read_call();
      case Form::Phi: return read_phi();
      case Form::Branch: return read_branch();
      case Form::Switch: return read_switch();
      case Form::Return: return read_typed_values(tokens_.accept("void") ? 0 : 1);
      default: return;
    }
  }

  void read_type() { read_.type = &values_.type(tokens_); }
  void read_value(const IrType& of) { read_.operands.push_back(values_.value(tokens_, of)); }

  void read_typed_values(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0) tokens_.expect(",");
      read_value(values_.type(tokens_));
    }
  }

  void read_label() {
    tokens_.expect("label");
    read_.labels.push_back(tokens_.name('%').substr(1));
  }

  // Moves past a comma that has an operand after it.
  bool accept_further_operand() {
    Tokens ahead = tokens_;
    return ahead.accept(",") && ahead.peek() != "align" && !ahead.peek().starts_with('!') &&
           tokens_.accept(",");
  }

  void read_access() {
    read_type();
    tokens_.expect(",");
    do {
      read_typed_values(1);
    } while (read_.form == Form::Index && accept_further_operand());
  }

  void read_predicate() {
    read_.name = tokens_.next();
    if (!is_among(read_.name, read_.opcode == "icmp"
                                  ? "eq ne ult ule ugt uge slt sle sgt sge"
                                  : "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno"))
      tokens_.refuse(read_.name);
  }

  void read_phi() {
    read_type();
    do {
      tokens_.expect("[");
      read_value(*read_.type);
      tokens_.expect(",");
      read_.labels.push_back(tokens_.name('%').substr(1));
      tokens_.expect("]");
    } while (accept_further_operand());
  }

  void read_branch() {
    if (tokens_.peek() != "label") {
      read_typed_values(1);
      tokens_.expect(",");
      read_label();
      tokens_.expect(",");
    }
    read_label();
  }

  void read_switch() {
    const auto read_value_and_label = [&] {
      read_typed_values(1);
      tokens_.expect(",");
      read_label();
    };
    read_value_and_label();
    tokens_.expect("[");
    while (!tokens_.accept("]")) read_value_and_label();
  }

  void read_call() {
    read_.type = &read_result_type(tokens_, values_);
    // The signature of printf.
    if (tokens_.peek() == "(") {
      read_list(tokens_, [&] {
        if (!tokens_.accept("...")) values_.type(tokens_);
      });
    }
    if (tokens_.peek() == "asm" || tokens_.peek().starts_with('%'))
      throw Stop(Stop::Kind::Unsupported, "inline assembly or a block");
    read_.name = tokens_.name('@');
    if (read_.name.starts_with("@llvm.dbg.")) return read_debug_note(read_.name);
    read_list(tokens_, [&] {
      const IrType& of = values_.type(tokens_);
      read_passing_words(tokens_, values_);
      read_value(of);
    });
    read_attribute_group(tokens_);
  }

  // Up to Clang 18 these are calls. Since then they are records, which end with their location.
  void read_debug_note(std::string_view kind) {
    is_idle_ = is_among(kind, "#dbg_label @llvm.dbg.label");
    if (!is_idle_ && !is_among(kind, "#dbg_declare @llvm.dbg.declare")) tokens_.refuse(kind);
    read_.form = Form::Declare;
    std::vector<std::string_view> nodes;
    read_list(tokens_, [&] {
      tokens_.accept("metadata");
      if (!tokens_.peek().starts_with('!')) return read_typed_values(1);
      nodes.push_back(tokens_.next());
      // It tells a debugger the variable's address space.
      if (nodes.back() == "!DIExpression") {
        read_list(tokens_, [&] {
          if (!tokens_.accept_among("DW_OP_constu DW_OP_swap DW_OP_xderef")) tokens_.count();
        });
      }
    });
    if (nodes.empty() || read_.operands.size() != (is_idle_ ? 0 : 1)) tokens_.refuse(kind);
    read_.name = nodes.front();
    if (kind.starts_with('#')) read_.location = nodes.back();
  }

  Tokens tokens_;
  ValueReader& values_;
  IrInstruction read_;
  bool is_idle_ = false;
};

// A refusal takes the instruction's place, so that lowering reports the first one, with its line.
std::optional<IrInstruction> read_instruction(std::string_view line, ValueReader& values) {
  try {
    return InstructionReader(line, values).read();
  } catch (const Stop& stop) {
    Tokens tokens(line);
    return IrInstruction{.location = tokens.skip_past("!dbg") ? tokens.next() : "",
                         .refusal = stop.what()};
  }
}

IrFunction read_header(std::string_view header, ValueReader& values) {
  Tokens tokens(header);
  tokens.expect("define");
  read_linkage_words(tokens);
  IrFunction function{&read_result_type(tokens, values)};
  tokens.name('@');
  read_list(tokens, [&] {
    values.type(tokens);
    const IrType* const copied = read_passing_words(tokens, values);
    function.parameters.push_back({tokens.name('%'), copied});
  });
  read_linkage_words(tokens);
  read_attribute_group(tokens);
  if (tokens.accept("align")) tokens.count();
  for (std::string_view node; !tokens.accept("{");) read_attachment(tokens, node);
  tokens.expect_end();
  return function;
}

}  // namespace

const IrFunction* IrReader::function(std::string_view name) {
  if (const auto known = functions_.find(name); known != functions_.end()) return &known->second;
  const auto text = text_.functions.find(name);
  if (text == text_.functions.end()) return nullptr;
  IrFunction function = read_header(text->second.header, values_);
  for (const std::string_view line : text->second.body) {
    if (function.blocks.empty() || !line.starts_with(' ')) {
      Tokens tokens(line);
      function.blocks.push_back({tokens.next()});
      tokens.expect(":");
      tokens.expect_end();
    } else if (std::optional<IrInstruction> instruction = read_instruction(line, values_)) {
      function.blocks.back().instructions.push_back(std::move(*instruction));
    }
  }
  return &(functions_[text->first] = std::move(function));
}

IrVariable IrReader::variable(std::string_view name) {
  const auto text = text_.variables.find(name);
  if (text == text_.variables.end() || Tokens(text->second).peek() == "external")
    throw Stop(Stop::Kind::Unsupported,
               std::string(name.substr(1)) + ", which is not a variable of this file");
  Tokens tokens(text->second);
  read_linkage_words(tokens);
  const std::size_t space = read_address_space(tokens);
  if (space > std::to_underlying(Space::Local)) tokens.refuse("addrspace");
  if (!tokens.accept("global")) tokens.expect("constant");
  // Those without an address space hold the initial values of private variables.
  IrVariable variable{space == 0 ? Space::Constant : static_cast<Space>(space),
                      values_.typed_value(tokens)};
  std::size_t alignment = 0;
  read_line_end(tokens, alignment, variable.description);
  return variable;
}

}  // namespace clgauge::evaluator
