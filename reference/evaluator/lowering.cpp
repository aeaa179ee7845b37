// From LLVM IR to a Program: its variables, control flow and calls.
#include <fmt/core.h>

#include <algorithm>

#include "reference/evaluator/builtins.hpp"
#include "reference/evaluator/operations.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kDeepestCall = 64;

// One call of one function, inlined.
class Inliner {
 public:
  Inliner(Workshop& shop, const IrFunction& function)
      : shop_(shop), out_(shop.out), header_(function.header) {
    for (const std::string_view line : function.body) statements_.emplace_back(line);
  }

  Lanes inline_with(const std::vector<Lanes>& arguments) {
    if (++shop_.depth > kDeepestCall) throw Stop(Stop::Kind::Unsupported, "recursion");
    bind_parameters(arguments);
    find_register_variables();
    for (Statement statement : statements_) {
      if (Tokens debug = statement.tokens; debug.skip_past("!dbg"))
        out_.move_to(shop_.debug.location(debug.next()));
      Lanes result = lower_statement(statement);
      if (!statement.result.empty()) scope_.values[statement.result] = std::move(result);
    }
    labels_[""] = out_.position();
    for (const auto& [jump, label] : jumps_)
      shop_.program.code[jump].immediate = static_cast<std::int64_t>(labels_.at(label));
    --shop_.depth;
    return returned_;
  }

 private:
  // A scalar or vector variable whose address is never taken lives in registers.
  struct Variable {
    std::size_t object = 0;
    std::vector<Register> registers;
  };

  Lanes fresh(const IrType& of) {
    Lanes lanes{of.scalar, {}};
    while (lanes.size() < of.count) lanes.registers.push_back(out_.new_register());
    return lanes;
  }

  void assign(const std::vector<Register>& targets, const Lanes& source) {
    for (std::size_t lane = 0; lane < source.size(); ++lane)
      out_.append({.opcode = Opcode::Move,
                   .type = source.type,
                   .operands = {source[lane]},
                   .result = targets.at(lane)});
  }

  Lanes pointer_to(std::size_t object) { return {kWord, {out_.integer(address_of(object))}}; }

  void bind_parameters(const std::vector<Lanes>& arguments) {
    Tokens tokens(header_);
    tokens.expect("define");
    returned_ = fresh(scope_.type(tokens));
    tokens.skip_past("(");
    for (Lanes argument : arguments) {
      scope_.type(tokens);
      tokens.accept("noundef");
      if (tokens.accept("byval") && tokens.accept("(")) {
        const std::size_t size = scope_.type(tokens).size;
        tokens.expect(")");
        const Lanes copy = pointer_to(out_.new_object({"an argument", Space::Private, size}));
        out_.append({Opcode::Copy, kByte, {copy[0], argument[0], out_.integer(size)}});
        argument = copy;
      }
      tokens.skip_attributes();
      scope_.values[tokens.next()] = argument;
      tokens.accept(",");
    }
  }

  void find_register_variables() {
    std::map<std::string_view, const IrType*> candidates;
    for (Statement statement : statements_) {
      Tokens& tokens = statement.tokens;
      const bool accesses = statement.opcode == "load" || statement.opcode == "store";
      if (statement.has("@llvm.dbg.declare") || statement.is_label()) continue;
      const IrType* const accessed =
          accesses || statement.opcode == "alloca" ? &scope_.type(tokens) : nullptr;
      if (statement.opcode == "alloca" &&
          (accessed->kind == IrType::Kind::Scalar || accessed->kind == IrType::Kind::Vector))
        candidates[statement.result] = accessed;
      for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
        const auto candidate = candidates.find(token);
        if (candidate == candidates.end()) continue;
        Tokens after = tokens;
        const bool is_plain = accesses && after.accept(",") && after.accept("align") &&
                              accessed->scalar.bits == candidate->second->scalar.bits &&
                              accessed->size == candidate->second->size;
        if (!is_plain) candidates.erase(candidate);
      }
    }
    for (const auto& [name, of] : candidates) {
      for (std::size_t lane = 0; lane < std::bit_ceil(of->count); ++lane)
        variables_[name].registers.push_back(out_.new_register());
    }
  }

  Lanes lower_statement(Statement& statement) {
    using Handler = Lanes (Inliner::*)(Statement&);
    static const std::map<std::string_view, Handler> handlers{{"alloca", &Inliner::allocate},
                                                              {"load", &Inliner::load},
                                                              {"store", &Inliner::store},

                                                              {"phi", &Inliner::phi},
                                                              {"br", &Inliner::branch},
                                                              {"switch", &Inliner::branch_among},
                                                              {"ret", &Inliner::leave},
                                                              {"unreachable", &Inliner::leave},
                                                              {"call", &Inliner::call}};
    if (statement.is_label()) {
      labels_[block_ = statement.opcode] = out_.position();
      return {};
    }
    const auto handler = handlers.find(statement.opcode);
    return handler != handlers.end() ? (this->*handler->second)(statement)
                                     : lower_operation(scope_, statement);
  }

  void forget(const Variable& variable) {
    out_.append({.opcode = Opcode::Forget,
                 .immediate = static_cast<std::int64_t>(variable.object),
                 .result = variable.registers.empty() ? 0 : variable.registers[0],
                 .lanes = static_cast<std::uint8_t>(variable.registers.size())});
  }

  Lanes allocate(Statement& statement) {
    Variable& variable = variables_[statement.result];
    const bool is_result = statement.result == "%retval";
    variable.object = out_.new_object({is_result ? "the function's result" : "a temporary",
                                       Space::Private, scope_.type(statement.tokens).size});
    if (is_result) forget(variable);
    return pointer_to(variable.object);
  }

  void declare(Tokens& tokens) {
    tokens.skip_past("metadata");
    scope_.type(tokens);
    const auto variable = variables_.find(tokens.next());
    if (variable == variables_.end()) return;
    tokens.skip_past("metadata");
    const std::string_view node = tokens.next();
    Object& object = shop_.program.objects[variable->second.object];
    describe(object, shop_.debug, node);
    if (variable->second.registers.size() == 1)
      shop_.program.variable_names[variable->second.registers[0]] = object.name;
    if (shop_.debug.attribute(node, "arg").empty()) forget(variable->second);
  }

  // Null if the pointer that comes next is not to such a variable.
  const std::vector<Register>* registers_behind(Tokens tokens) {
    scope_.type(tokens);
    const auto variable = variables_.find(tokens.next());
    return variable == variables_.end() || variable->second.registers.empty()
               ? nullptr
               : &variable->second.registers;
  }

  Lanes load(Statement& statement) {
    const IrType& of = scope_.type(statement.tokens);
    statement.tokens.expect(",");
    if (of.kind == IrType::Kind::Struct || of.kind == IrType::Kind::Array)
      statement.tokens.refuse();
    if (const auto* const registers = registers_behind(statement.tokens))
      return out_.for_each_lane({Opcode::Move, of.scalar},
                                {{of.scalar, {registers->begin(), registers->begin() + of.count}}});
    const Register address = scope_.typed_value(statement.tokens)[0];
    return out_.load(address, of.scalar, of.count, statement.alignment());
  }

  Lanes store(Statement& statement) {
    const Lanes stored = scope_.typed_value(statement.tokens);
    if (const auto* const registers = registers_behind(statement.tokens)) {
      assign(*registers, stored);
    } else {
      const Register address = scope_.typed_value(statement.tokens)[0];
      out_.store(address, stored, statement.alignment());
    }
    return {};
  }

  Lanes& phi_registers(const Statement& statement, const IrType& of) {
    const auto [entry, is_new] = scope_.values.try_emplace(statement.result);
    if (is_new) entry->second = fresh(of);
    return entry->second;
  }

  Lanes phi(Statement& statement) {
    return phi_registers(statement, scope_.type(statement.tokens));
  }

  // `choice` is at the value of one of a phi's pairs, which may not be defined yet.
  [[nodiscard]] bool comes_from_this_block(Tokens choice) const {
    std::string_view last;
    for (std::string_view token = choice.next(); !token.empty() && token != "]";
         token = choice.next())
      last = token;
    return last.substr(1) == block_;
  }

  // Sets the phis of the block that the next label names, and goes there if `condition` holds.
  void jump(Tokens& tokens, std::optional<Register> condition) {
    tokens.skip_past("label");
    const std::string_view label = tokens.next().substr(1);
    auto next = std::ranges::find_if(
        statements_, [&](const Statement& s) { return s.is_label() && s.opcode == label; });
    while (next != statements_.end() && ++next != statements_.end() && next->opcode == "phi") {
      Tokens choices = next->tokens;
      const IrType& of = scope_.type(choices);
      while (choices.skip_past("[")) {
        if (comes_from_this_block(choices))
          assign(phi_registers(*next, of).registers, scope_.value(choices, of));
      }
    }
    jumps_.emplace_back(out_.position(), label);
    out_.append({condition ? Opcode::Branch : Opcode::Jump, kBool, {condition.value_or(0)}});
  }

  Lanes branch(Statement& statement) {
    if (statement.tokens.peek() != "label")
      jump(statement.tokens, scope_.typed_value(statement.tokens)[0]);
    jump(statement.tokens, std::nullopt);
    return {};
  }

  Lanes branch_among(Statement& statement) {
    const Lanes chosen = scope_.typed_value(statement.tokens);
    Tokens cases = statement.tokens;
    for (cases.skip_past("["); !cases.accept("]");)
      jump(cases, out_.compute({Opcode::IntegerCompare,
                                chosen.type,
                                {chosen[0], scope_.typed_value(cases)[0]},
                                kEqual,
                                kBool}));
    jump(statement.tokens, std::nullopt);
    return {};
  }

  Lanes leave(Statement& statement) {
    if (statement.opcode == "unreachable") out_.append({Opcode::Unreachable});
    if (statement.opcode == "ret" && !statement.tokens.accept("void"))
      assign(returned_.registers, scope_.typed_value(statement.tokens));
    jumps_.emplace_back(out_.position(), "");
    out_.append({Opcode::Jump});
    return {};
  }

  Lanes call(Statement& statement) {
    Tokens& tokens = statement.tokens;
    const bool contracts = statement.has("contract");
    const IrType& returns = scope_.type(tokens);
    while (!tokens.peek().starts_with('@')) {
      if (tokens.next().empty()) throw Stop(Stop::Kind::Unsupported, "inline assembly or a block");
    }
    const std::string_view callee = tokens.next();
    if (callee == "@llvm.dbg.declare") declare(tokens);
    if (callee.starts_with("@llvm.dbg")) return {};
    std::vector<Lanes> arguments;
    for (tokens.expect("("); !tokens.accept(")");) arguments.push_back(scope_.typed_value(tokens));
    const auto helper = shop_.module.functions.find(callee);
    if (helper != shop_.module.functions.end())
      return Inliner(shop_, helper->second).inline_with(arguments);
    return expand_builtin(out_,
                          {callee.substr(1), arguments, returns.scalar, returns.count, contracts});
  }

  Workshop& shop_;
  Assembler& out_;
  Scope scope_{shop_};
  std::string_view header_;
  std::vector<Statement> statements_;
  std::map<std::string_view, Variable> variables_;
  std::map<std::string_view, std::size_t> labels_;  // the empty one is the function's end
  std::vector<std::pair<std::size_t, std::string_view>> jumps_;
  std::string_view block_;
  Lanes returned_;
};

// Every argument is an object; a scalar or vector is loaded from it.
std::vector<Lanes> kernel_arguments(Workshop& shop) {
  std::vector<Lanes> arguments;
  for (const Parameter& parameter : shop.program.signature.parameters) {
    const DataType& type = *parameter.type;
    if (parameter.element().kind == DataType::Kind::Opaque && parameter.element().name != "void")
      throw Stop(Stop::Kind::Unsupported,
                 fmt::format("the argument {} ({}): images, samplers and pipes", parameter.name,
                             parameter.element().name));
    const Register address = shop.out.integer(address_of(shop.out.new_object(
        {parameter.name, type.space, 0, parameter.is_pointer() ? type.element : parameter.type,
         parameter.is_pointer()})));
    if (type.kind == DataType::Kind::Scalar) {
      arguments.push_back(shop.out.load(address, type.scalar, 1, type.size));
    } else if (type.kind == DataType::Kind::Vector) {
      arguments.push_back(shop.out.load(address, type.element->scalar, type.count, type.size));
    } else {
      arguments.push_back({kWord, {address}});
    }
  }
  return arguments;
}

// To take one lane, Clang loads a whole vector. The program does not read the others.
void drop_idle_loads(Program& program) {
  std::vector<bool> is_used(program.registers.size());
  for (const Instruction& instruction : program.code) {
    for (const Register operand : instruction.operands) is_used[operand] = true;
  }
  std::int64_t next = 0;
  for (Instruction& instruction : program.code) {
    ++next;
    if (instruction.opcode == Opcode::Load && !is_used[instruction.result])
      instruction = {Opcode::Jump, {}, {}, next};
  }
}

}  // namespace

Program lower(std::string_view ir, const std::string& kernel) {
  Workshop shop(ir);
  const std::vector<KernelSignature> kernels = shop.debug.kernels();
  const auto signature = std::ranges::find(kernels, kernel, &KernelSignature::name);
  if (signature == kernels.end())
    throw Stop(Stop::Kind::Unsupported, "there is no kernel named " + kernel);
  shop.program.signature = *signature;
  shop.out.move_to("");
  shop.out.move_to(signature->location);
  shop.out.integer(0);
  shop.out.new_object({"null"});
  try {
    Inliner(shop, shop.module.functions.at("@" + kernel)).inline_with(kernel_arguments(shop));
  } catch (const Stop& stop) {
    throw Stop(stop.kind,
               fmt::format("{}: clgauge cannot model {}", shop.out.location(), stop.what()));
  }
  shop.out.append({Opcode::Return});
  drop_idle_loads(shop.program);
  return std::move(shop.program);
}

}  // namespace clgauge::evaluator
