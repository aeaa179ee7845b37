// From LLVM IR to a Program: its variables, control flow and calls.
#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "reference/evaluator/builtins.hpp"
#include "reference/evaluator/operand_order.hpp"
#include "reference/evaluator/operations.hpp"
#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kDeepestCall = 64;

bool is_signed_vector(const DataType& type) {
  return type.kind == DataType::Kind::Vector && type.element->scalar.is_signed;
}

bool has_restrict_member(const DataType& type) {
  return std::ranges::any_of(type.fields, &DataType::is_restrict, &Field::type);
}

bool is_uneven_union(const DataType& type) {
  return type.kind == DataType::Kind::Union &&
         std::ranges::any_of(type.fields,
                             [&](const Field& field) { return field.type->size != type.size; });
}

// One call of one function, inlined.
class Inliner {
  using Form = IrInstruction::Form;

 public:
  Inliner(LoweringContext& context, const IrFunction& function)
      : context_(context), out_(context.out), function_(function) {
    for (const IrBlock& block : function.blocks) blocks_[block.label] = &block;
  }

  Registers inline_with(const std::vector<Registers>& arguments) {
    if (++context_.depth > kDeepestCall) throw Stop(Stop::Kind::Unsupported, "recursion");
    const Block caller = out_.block();
    out_.enter(source_blocks_[""] = out_.new_block(caller));
    const std::size_t first_object = context_.program.objects.size();
    returned_ = fresh(*function_.returns);
    bind_parameters(arguments);
    find_register_variables();
    find_restrict_pointers();
    for (const IrBlock& block : function_.blocks) {
      labels_[block_ = block.label] = out_.position();
      order_.start_block();
      for (const IrInstruction& instruction : block.instructions) take(instruction);
    }
    labels_[""] = out_.position();
    for (const auto& [jump, label] : jumps_)
      context_.program.code[jump].immediate = static_cast<std::int64_t>(labels_.at(label));
    if (!restrict_pointers_.empty())
      out_.append(
          {.opcode = Opcode::Release, .immediate = static_cast<std::int64_t>(first_object)});
    out_.enter(caller);
    --context_.depth;
    return returned_;
  }

 private:
  // A scalar or vector variable whose address is never taken lives in registers.
  struct Variable {
    std::size_t object = 0;
    std::vector<Register> registers;
    bool is_set = false;  // by an earlier instruction
  };

  void move_to(const IrInstruction& instruction) {
    if (instruction.location.empty()) return;
    out_.move_to(context_.debug.location(instruction.location));
    out_.enter(block_around(instruction.location));
  }

  Block block_around(std::string_view node) {
    const std::string braces = context_.debug.block_around(node);
    // Until it is known, a block that claims to be inside itself is outside all.
    const auto [entry, is_new] = source_blocks_.try_emplace(braces);
    if (is_new) entry->second = out_.new_block(block_around(braces));
    return entry->second;
  }

  void take(const IrInstruction& instruction) {
    move_to(instruction);
    out_.set_relaxed(instruction.is_relaxed);
    if (!instruction.result.empty() && gives_signed_vector(instruction))
      scope_.signed_vectors.insert(instruction.result);
    const IrFunction* const helper =
        instruction.form == Form::Call ? context_.reader.function(instruction.name) : nullptr;
    std::optional<Inliner> callee;
    Registers result =
        helper != nullptr
            ? callee.emplace(context_, *helper).inline_with(scope_.operands_of(instruction))
            : lower_instruction(instruction);
    if (!instruction.result.empty()) scope_.values[instruction.result] = std::move(result);
    if (!order_.matters_at(instruction, callee ? &callee->order_ : nullptr)) return;
    move_to(instruction);
    out_.doubt("relies on the order in which operands are evaluated, which is unspecified");
  }

  [[nodiscard]] bool gives_signed_vector(const IrInstruction& instruction) const {
    const auto is_signed = [&](const IrValue& value) {
      return scope_.signed_vectors.contains(value.name);
    };
    if (instruction.name.contains("convert_")) return !instruction.name.contains("convert_u");
    if (instruction.form == Form::Binary)
      return std::ranges::any_of(instruction.operands, is_signed);
    return instruction.form != Form::Cast && !instruction.name.contains("abs") &&
           !instruction.operands.empty() && is_signed(instruction.operands[0]);
  }

  Registers fresh(const IrType& of) {
    if (of.kind != IrType::Kind::Void) require_registers(of);
    Registers lanes{of.scalar, {}};
    while (lanes.size() < of.count) lanes.registers.push_back(out_.new_register());
    return lanes;
  }

  void assign(const std::vector<Register>& targets, const Registers& source) {
    for (std::size_t lane = 0; lane < source.size(); ++lane)
      out_.append({.opcode = Opcode::Move,
                   .type = source.type,
                   .operands = {source[lane]},
                   .result = targets.at(lane)});
  }

  Registers pointer_to(std::size_t object) { return {kWord, {out_.integer(address_of(object))}}; }

  void bind_parameters(const std::vector<Registers>& arguments) {
    if (arguments.size() != function_.parameters.size())
      throw Stop(Stop::Kind::Unsupported, "a call whose arguments are not its function's");
    for (const auto& [parameter, argument] : std::views::zip(function_.parameters, arguments)) {
      Registers& bound = scope_.values[parameter.name] = argument;
      if (parameter.copied == nullptr) continue;
      const std::size_t size = parameter.copied->size;
      bound = pointer_to(out_.new_object({"an argument", Space::Private, size}));
      out_.append({Opcode::Copy, kByte, {bound[0], argument[0], out_.integer(size)}});
    }
  }

  // Whether all that `user` does with its operand is to load or store the whole of a `held`.
  static bool accesses_whole(const IrInstruction& user, const IrValue& operand,
                             const IrType& held) {
    if ((user.form != Form::Load && user.form != Form::Store) || &operand != &user.operands.back())
      return false;
    const IrType& accessed = user.form == Form::Load ? *user.type : *user.operands[0].type;
    return accessed.scalar.bits == held.scalar.bits &&
           accessed.scalar.floating == held.scalar.floating && accessed.size == held.size;
  }

  void find_register_variables() {
    std::map<std::string_view, const IrType*> candidates;
    for (const IrInstruction& instruction :
         function_.blocks | std::views::transform(&IrBlock::instructions) | std::views::join) {
      if (instruction.form == Form::Declare) continue;
      if (instruction.form == Form::Allocate && instruction.type->fits_registers())
        candidates[instruction.result] = instruction.type;
      for (const IrValue& operand : instruction.operands) {
        const auto candidate = candidates.find(operand.name);
        if (candidate != candidates.end() &&
            !accesses_whole(instruction, operand, *candidate->second))
          candidates.erase(candidate);
      }
    }
    for (const auto& [name, of] : candidates) {
      for (std::size_t lane = 0; lane < std::bit_ceil(of->count); ++lane)
        variables_[name].registers.push_back(out_.new_register());
    }
  }

  // A kernel's own parameters point to separate buffers.
  void find_restrict_pointers() {
    DebugInfo& debug = context_.debug;
    for (const IrInstruction& instruction :
         function_.blocks | std::views::transform(&IrBlock::instructions) | std::views::join) {
      if (instruction.form == Form::Declare &&
          debug.type(debug.attribute(instruction.name, "type"))->is_restrict &&
          (context_.depth > 1 || debug.attribute(instruction.name, "arg").empty()))
        restrict_pointers_.insert(instruction.operands[0].name);
    }
  }

  // Since Clang 20, an initialiser also zeroes the padding of a struct and the rest of a union,
  // which a driver need not do. Only those fills have an address that is not marked `inbounds`.
  bool fills_padding(const IrInstruction& instruction) {
    if (instruction.form == Form::Index && !instruction.is_in_bounds)
      padding_addresses_.insert(instruction.result);
    return instruction.name.starts_with("@llvm.memset.") && !instruction.operands.empty() &&
           padding_addresses_.contains(instruction.operands[0].name);
  }

  Registers lower_instruction(const IrInstruction& instruction) {
    if (fills_padding(instruction)) return {};
    switch (instruction.form) {
      case Form::Allocate: return allocate(instruction);
      case Form::Load: return load(instruction);
      case Form::Phi: return phi_registers(instruction);
      case Form::Call: return call(instruction);
      case Form::Declare: declare(instruction); break;
      case Form::Store: store(instruction); break;
      case Form::Branch: branch(instruction); break;
      case Form::Switch: branch_among(instruction); break;
      case Form::Return:
      case Form::Unreachable: leave(instruction); break;
      default: return lower_operation(scope_, instruction);
    }
    return {};
  }

  void forget(const Variable& variable) {
    out_.append({.opcode = Opcode::Forget,
                 .immediate = static_cast<std::int64_t>(variable.object),
                 .result = variable.registers.empty() ? 0 : variable.registers[0],
                 .lanes = static_cast<std::uint8_t>(variable.registers.size())});
  }

  Registers allocate(const IrInstruction& instruction) {
    Variable& variable = variables_[instruction.result];
    const bool is_result = instruction.result == "%retval";
    variable.object = out_.new_object({is_result ? "the function's result" : "a temporary",
                                       Space::Private, instruction.type->size});
    if (is_result) forget(variable);
    return pointer_to(variable.object);
  }

  void declare(const IrInstruction& instruction) {
    const auto variable = variables_.find(instruction.operands[0].name);
    if (variable == variables_.end()) return;
    Object& object = context_.program.objects[variable->second.object];
    describe(object, context_.debug, instruction.name);
    if (variable->second.registers.size() == 1)
      context_.program.variable_names[variable->second.registers[0]] = object.name;
    if (any_part_of(*object.element, is_signed_vector))
      scope_.signed_vectors.insert(variable->first);
    if (any_part_of(*object.element, has_restrict_member))
      out_.doubt(
          formatted("has a restrict member in {}, whose promise is not checked", object.name));
    if (any_part_of(*object.element, is_uneven_union))
      out_.doubt(formatted("has a union in {} whose shorter members leave bytes unspecified",
                           object.name));
    object.is_parameter = !context_.debug.attribute(instruction.name, "arg").empty();
    if (!object.is_parameter) forget(variable->second);
    // A variable that is returned may be built in the result's place.
    if (variable->first != "%retval") object.block = block_around(instruction.name);
  }

  // Null if the pointer is not to a variable that lives in registers.
  [[nodiscard]] const std::vector<Register>* registers_behind(const IrValue& pointer) const {
    const auto variable = variables_.find(pointer.name);
    return variable == variables_.end() || variable->second.registers.empty()
               ? nullptr
               : &variable->second.registers;
  }

  Registers load(const IrInstruction& instruction) {
    const IrType& of = *instruction.type;
    require_registers(of);
    const IrValue& pointer = instruction.operands[0];
    if (const auto* const registers = registers_behind(pointer))
      return out_.for_each_lane({Opcode::Move, of.scalar},
                                {{of.scalar, {registers->begin(), registers->begin() + of.count}}});
    return out_.load(scope_.lanes_of(pointer)[0], of.scalar, of.count, instruction.alignment,
                     scope_.records[pointer.name]);
  }

  void store(const IrInstruction& instruction) {
    Registers stored = scope_.lanes_of(instruction.operands[0]);
    const IrValue& pointer = instruction.operands[1];
    if (restrict_pointers_.contains(pointer.name))
      stored = out_.for_each_lane(
          {Opcode::Restrict, kWord, {}, static_cast<std::int64_t>(variables_[pointer.name].object)},
          {stored});
    if (const auto* const registers = registers_behind(pointer)) {
      Variable& variable = variables_[pointer.name];
      const Object& object = context_.program.objects[variable.object];
      if (std::exchange(variable.is_set, true) && object.element && object.element->is_const)
        out_.doubt(formatted("changes {}, which is const", object.name));
      return assign(*registers, stored);
    }
    out_.store(scope_.lanes_of(pointer)[0], stored, instruction.alignment,
               scope_.records[pointer.name]);
  }

  const Registers& phi_registers(const IrInstruction& phi) {
    const auto [entry, is_new] = scope_.values.try_emplace(phi.result);
    if (is_new) entry->second = fresh(*phi.type);
    return entry->second;
  }

  // Sets the phis of a block, and goes there if `condition` holds. Setting them one by one and
  // before the branch is right only because, without optimisation, no loop passes through a phi.
  void jump(std::string_view label, std::optional<Register> condition) {
    if (!blocks_.contains(label))
      throw Stop(Stop::Kind::Unsupported, formatted("a jump to the missing block {}", label));
    for (const IrInstruction& phi : blocks_[label]->instructions) {
      if (phi.form != Form::Phi) break;
      for (const auto& [source, value] : std::views::zip(phi.labels, phi.operands)) {
        if (source != block_) continue;
        const Registers chosen = scope_.lanes_of(value);
        assign(phi_registers(phi).registers, chosen);
      }
    }
    jumps_.emplace_back(out_.position(), label);
    out_.append({condition ? Opcode::Branch : Opcode::Jump, kBool, {condition.value_or(0)}});
  }

  void branch(const IrInstruction& instruction) {
    if (!instruction.operands.empty())
      jump(instruction.labels.front(), scope_.lanes_of(instruction.operands[0])[0]);
    jump(instruction.labels.back(), std::nullopt);
  }

  void branch_among(const IrInstruction& instruction) {
    const std::vector<Registers> values = scope_.operands_of(instruction);
    for (std::size_t i = 1; i < values.size(); ++i) {
      jump(instruction.labels[i], out_.compute({Opcode::IntegerCompare,
                                                values[0].type,
                                                {values[0][0], values[i][0]},
                                                kEqual,
                                                kBool}));
    }
    jump(instruction.labels[0], std::nullopt);
  }

  void leave(const IrInstruction& instruction) {
    if (instruction.form == Form::Unreachable) out_.append({Opcode::Unreachable});
    if (!instruction.operands.empty())
      assign(returned_.registers, scope_.lanes_of(instruction.operands[0]));
    jumps_.emplace_back(out_.position(), "");
    out_.append({Opcode::Jump});
  }

  Registers call(const IrInstruction& instruction) {
    return expand_builtin(
        out_, {instruction.name.substr(1), scope_.operands_of(instruction),
               instruction.type->scalar, instruction.type->count, instruction.contracts});
  }

  LoweringContext& context_;
  Assembler& out_;
  const IrFunction& function_;
  Scope scope_{context_};
  std::map<std::string_view, const IrBlock*> blocks_;
  std::map<std::string_view, Variable> variables_;
  std::set<std::string_view> padding_addresses_;
  std::set<std::string_view> restrict_pointers_;
  std::map<std::string, Block> source_blocks_;
  OperandOrder order_{function_};
  std::map<std::string_view, std::size_t> labels_;  // the empty one is the function's end
  std::vector<std::pair<std::size_t, std::string_view>> jumps_;
  std::string_view block_;
  Registers returned_;
};

// Every argument is an object; a scalar or vector is loaded from it.
std::vector<Registers> kernel_arguments(LoweringContext& context) {
  std::vector<Registers> arguments;
  for (const Parameter& parameter : context.program.signature.parameters) {
    const DataType& type = *parameter.type;
    if (parameter.element().kind == DataType::Kind::Opaque && parameter.element().name != "void")
      throw Stop(Stop::Kind::Unsupported,
                 formatted("the argument {} ({}): images, samplers and pipes", parameter.name,
                           parameter.element().name));
    if (any_part_of(type, [](const DataType& part) { return part.has_open_size; }))
      context.out.doubt(
          formatted("takes an enum or a bool in {}, and their sizes are implementation-defined",
                    parameter.name));
    const Register address = context.out.integer(address_of(context.out.new_object(
        {parameter.name, type.space, 0, parameter.is_pointer() ? type.element : parameter.type,
         parameter.is_pointer()})));
    if (type.kind == DataType::Kind::Scalar) {
      arguments.push_back(context.out.load(address, type.scalar, 1, type.size));
    } else if (type.kind == DataType::Kind::Vector) {
      arguments.push_back(context.out.load(address, type.element->scalar, type.count, type.size));
    } else {
      arguments.push_back({kWord, {address}});
    }
  }
  return arguments;
}

// Since Clang 21, a kernel only passes its arguments on to a function that has its body.
const IrFunction& body_of(LoweringContext& context, const std::string& kernel) {
  const IrFunction* const body = context.reader.function("@__clang_ocl_kern_imp_" + kernel);
  return body != nullptr ? *body : *context.reader.function("@" + kernel);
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
  LoweringContext context(ir);
  const std::vector<KernelSignature> kernels = context.debug.kernels();
  const auto signature = std::ranges::find(kernels, kernel, &KernelSignature::name);
  if (signature == kernels.end())
    throw Stop(Stop::Kind::Unsupported, "there is no kernel named " + kernel);
  context.program.signature = *signature;
  context.out.move_to("");
  context.out.move_to(signature->location);
  context.out.integer(0);
  context.out.new_object({"null"});
  try {
    const std::vector<Registers> arguments = kernel_arguments(context);
    Inliner(context, body_of(context, kernel)).inline_with(arguments);
  } catch (const Stop& stop) {
    throw Stop(stop.kind,
               formatted("{}: clgauge cannot model {}", context.out.location(), stop.what()));
  }
  context.out.append({Opcode::Return});
  drop_idle_loads(context.program);
  context.program.has_unions = ir.contains("DW_TAG_union_type");
  return std::move(context.program);
}

}  // namespace clgauge::evaluator
