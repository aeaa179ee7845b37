#include "reference/evaluator/machine.hpp"

#include <algorithm>
#include <utility>

#include "reference/evaluator/integer_arithmetic.hpp"
#include "reference/evaluator/undefined_results.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kMostPaths = 64;
constexpr Bits kWidestPin = 15;
constexpr std::uint64_t kStepsPerCall = 12;
constexpr std::size_t kMostRegisters = std::size_t{1} << 23U;

bool is_wide(const Value& value) {
  if (const auto* const range = std::get_if<Floats>(&value.content))
    return range->has_numbers() &&
           (range->nan || (range->low != range->high &&
                           is_too_wide(range->high - range->low, range->magnitude())));
  const auto* const whole = std::get_if<Integers>(&value.content);
  return whole != nullptr && whole->span > kWidestPin;
}

Value value_of(const Pointer& pointer) { return {Integers{pointer.address, 0, pointer.reach}}; }

bool divides_vectors(const Instruction& instruction) {
  return instruction.is_on_vectors &&
         (instruction.operation == find_integer_operation("divide") ||
          instruction.operation == find_integer_operation("remainder"));
}

// A result has its operands' marks, and the place where the first wide one grew.
void inherit(Value& result, const Value& operand) {
  result.marks |= operand.marks;
  if (result.origin == 0) result.origin = operand.origin;
}

}  // namespace

const Layer& Machine::run(std::span<const std::uint32_t> items, std::uint64_t step_limit) {
  if (items.size() * program_.registers.size() > kMostRegisters)
    throw Stop(Stop::Kind::TooLong,
               "a work-group holds more than the limit of 2^23 values, once helpers are inlined");
  storage_.start_group(launch_.group_of(items.front()));
  steps_ = items.size() * program_.registers.size() / 4;
  step_limit_ = step_limit;
  std::vector<std::vector<Path>> paths(items.size());
  for (std::size_t i = 0; i < items.size(); ++i)
    paths[i].push_back({items[i], 0, program_.registers});
  do {
    for (std::vector<Path>& of_item : paths) run_phase(of_item);
  } while (meet_at_barrier(paths));
  return storage_.shared();
}

void Machine::run_phase(std::vector<Path>& paths) {
  forks_.clear();
  paths_left_ = kMostPaths - paths.size();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    run_path(paths[i]);
    std::ranges::move(forks_, std::back_inserter(paths));
    forks_.clear();
  }
  storage_.commit(paths);
}

void Machine::run_path(Path& path) {
  while (true) {
    const Instruction& instruction = program_.code[path.next];
    if (instruction.opcode == Opcode::Barrier || instruction.opcode == Opcode::Return) return;
    execute(path, instruction);
    steps_ += 1 + std::exchange(path.steps, 0);
    if (steps_ > step_limit_) {
      throw Stop(path.certain ? Stop::Kind::TooLong : Stop::Kind::TooManyPaths,
                 formatted("{}: still running after the limit of {} steps; the loop may be endless",
                           program_.locations[instruction.location], with_separators(step_limit_)));
    }
  }
}

bool Machine::meet_at_barrier(std::vector<std::vector<Path>>& items) {
  const Path& first = items.front().front();
  const Instruction& stop = program_.code[first.next];
  for (const std::vector<Path>& paths : items) {
    for (const Path& path : paths) {
      if (path.next == first.next) continue;
      const bool first_waits = stop.opcode == Opcode::Barrier;
      storage_.refuse(first_waits ? first : path,
                      program_.code[first_waits ? first.next : path.next].location,
                      "waits at a barrier that another work-item of its group does not reach",
                      first.certain && path.certain ? Stop::Kind::Invalid : Stop::Kind::Doubtful);
    }
  }
  if (stop.opcode == Opcode::Return) return false;
  storage_.pass_barrier(first.registers[stop.operands[0]].exact_bits(stop.type).value_or(0));
  for (std::vector<Path>& paths : items) {
    for (Path& path : paths) ++path.next;
  }
  return true;
}

std::optional<Bits> Machine::pin(Path& path, Register which, Scalar type) {
  Value& value = path.registers[which];
  // The bits of a floating value stay as they are, for the masks of ?: to pass on.
  const auto* const range = std::get_if<Integers>(&value.content);
  if (range == nullptr || range->span == 0 || range->span > kWidestPin)
    return value.exact_bits(type);
  if (paths_left_ < range->span) {
    throw Stop(Stop::Kind::TooManyPaths,
               formatted("{}: rounding could steer a work-item in more than {} ways",
                         program_.locations[program_.code[path.next].location], kMostPaths));
  }
  paths_left_ -= range->span;
  path.certain = false;
  for (Bits step = 1; step <= range->span; ++step)
    forks_.emplace_back(path).registers[which].content =
        Integers{(range->first + step) & type.mask()};
  steps_ += range->span * (path.registers.size() + path.private_memory.cells().size() +
                           path.pending.cells().size());
  value.content = Integers{range->first};
  return value.exact_bits(type);
}

Bits Machine::decide(Path& path, const Instruction& instruction, std::size_t operand, Scalar type) {
  const Value& value = path.registers[instruction.operands[operand]];
  if (value.is_unwritten()) storage_.refuse_unwritten(path, value, instruction.location);
  const std::optional<Bits> bits = pin(path, instruction.operands[operand], type);
  if (!bits)
    storage_.refuse(path, instruction.location, "uses an index that could be out of bounds",
                    Stop::Kind::Doubtful);
  path.steering |=
      value.marks & (kRearranged | kUnpromised | kBreach | kUndefined | kExtreme | kDisputed);
  return *bits;
}

Pointer Machine::pointer_in(Path& path, const Instruction& instruction, std::size_t operand) {
  const Address address = decide(path, instruction, operand, kWord);
  return {address, path.registers[instruction.operands[operand]].integers(kWord).reach};
}

void Machine::offset(Path& path, const Instruction& instruction) {
  const auto index = static_cast<Bits>(
      numbers_in({decide(path, instruction, 1, instruction.type)}, instruction.type.with_sign(true))
          .low);
  Pointer moved = offset_by(instruction, pointer_in(path, instruction, 0), index);
  moved.reach.has_strayed |= !storage_.is_in_range(moved.address);
  path.registers[instruction.result] = value_of(moved);
}

void Machine::execute(Path& path, const Instruction& instruction) {
  std::vector<Value>& registers = path.registers;
  const auto [x, y, z] = instruction.operands;
  switch (instruction.opcode) {
    case Opcode::Move:
      registers[instruction.result] = registers[x];
      if (Value& moved = registers[instruction.result]; moved.is_unwritten() && moved.origin == 0)
        moved.origin = instruction.location;
      break;
    case Opcode::Select:
      registers[instruction.result] =
          registers[registers[x].is_unwritten()
                        ? x
                        : instruction.operands[decide(path, instruction, 0, kBool) != 0 ? 1 : 2]];
      break;
    case Opcode::Offset: offset(path, instruction); break;
    case Opcode::Restrict: {
      Pointer value = pointer_in(path, instruction, 0);
      path.restrictions.assign(static_cast<RestrictPointer>(instruction.immediate), value);
      registers[instruction.result] = value_of(value);
      break;
    }
    case Opcode::Release:
      path.restrictions.release(static_cast<RestrictPointer>(instruction.immediate));
      break;
    case Opcode::Doubt:
      storage_.doubt(path, instruction.location, program_.notes[instruction.note]);
      break;
    case Opcode::Expose:
      storage_.doubt(path, instruction.location,
                     "takes an address as an integer, which is implementation-defined");
      registers[instruction.result] = {
          Integers{decide(path, instruction, 0, kWord) & instruction.result_type.mask()},
          kUnpromised};
      break;
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Copy:
    case Opcode::Fill: access(path, instruction); break;
    case Opcode::Forget: forget(path, instruction); break;
    case Opcode::WorkItem:
      registers[instruction.result] = {
          Integers{query(path, static_cast<Query>(instruction.immediate),
                         decide(path, instruction, 0, instruction.type))}};
      break;
    case Opcode::Branch:
      if (decide(path, instruction, 0, kBool) == 0) break;
      [[fallthrough]];
    case Opcode::Jump: path.next = static_cast<std::size_t>(instruction.immediate); return;
    case Opcode::Unreachable:
      storage_.refuse(path, instruction.location, "reaches code that must not be reached");
    case Opcode::ToInteger:
      calculate(path, instruction);
      ++path.next;
      // While paths are plentiful, so that a guard on an index holds for each of its later uses.
      if (paths_left_ > kMostPaths * 3 / 4 &&
          registers[instruction.result].integers(instruction.result_type).span == 1)
        pin(path, instruction.result, instruction.result_type);
      return;
    default: calculate(path, instruction);
  }
  ++path.next;
}

void Machine::calculate(Path& path, const Instruction& instruction) {
  const bool is_floating = instruction.opcode < Opcode::IntegerAdd;
  Values operands{};
  Value provenance;
  // The masks of a vector's ?: discard a lane, written or not.
  if (instruction.opcode == Opcode::And &&
      pin(path, instruction.operands[1], instruction.type) == 0U) {
    path.registers[instruction.result] = path.registers[instruction.operands[1]];
    return;
  }
  for (std::size_t i = 0; i < kMaxArity; ++i) {
    const Register first = instruction.operands[i];
    operands[i] = &path.registers[first];
    for (std::size_t lane = 0; first != 0 && lane < std::max<std::size_t>(instruction.lanes, 1);
         ++lane) {
      // It does no harm until it is stored or steers the program: a vector may have idle lanes.
      if (const Value& operand = operands[i][lane]; operand.is_unwritten()) {
        path.registers[instruction.result] = {operand.content, kComputed, operand.origin};
        return;
      }
      inherit(provenance, operands[i][lane]);
    }
    if (!is_floating && !accepts_ranges(instruction.opcode)) pin(path, first, instruction.type);
  }
  if ((provenance.marks & kPerhapsUnwritten) != 0)
    storage_.refuse(path, instruction.location, "uses memory that nothing has written",
                    Stop::Kind::Doubtful);

  if (instruction.is_on_pointers) relate_pointers(path, instruction, operands);

  Value result = is_floating ? arithmetic_->apply(instruction, operands)
                             : integer_result(instruction, operands);
  if ((result.marks & kUndefined) != 0 && divides_vectors(instruction))
    path.steering |= mark_of(Dispute::SpoiledLane);
  if ((result.marks & (kBreach | kCustomary)) != 0)
    note_breach(path, instruction, operands, result);
  inherit(result, provenance);
  if (result.origin == 0) result.origin = instruction.location;
  if (!is_wide(result)) result.origin = 0;
  path.registers[instruction.result] = result;
  if (instruction.opcode == Opcode::Call || instruction.opcode == Opcode::Geometric)
    path.steps += kStepsPerCall;
}

void Machine::note_breach(const Path& path, const Instruction& instruction, const Values& operands,
                          Value& result) {
  const bool is_customary = (result.marks & (kCustomary | kBreach)) == kCustomary;
  result.marks &= ~kCustomary;
  if (settings_.excuses_breaches) {
    result.marks |= kBreach;
    return;
  }
  const UndefinedResult cause = undefined_result(instruction, operands);
  if (is_customary) {
    if (storage_.observed().doubt.empty())
      storage_.doubt(path, instruction.location, "uses " + complaint_about(program_, cause));
  } else if ((result.marks & kUndefined) != 0) {
    result = {Unwritten{0, cause}, kComputed};
  } else if (instruction.opcode >= Opcode::IntegerAdd) {
    storage_.refuse(path, instruction.location, "overflows a signed integer");
  } else {
    storage_.refuse(
        path, instruction.location,
        formatted(
            "computes with a NaN or an infinity{}, which -cl-finite-math-only "
            "(part of -cl-fast-relaxed-math) rules out",
            instruction.opcode == Opcode::Call ? " in " + operation_text(program_, cause) : ""),
        Stop::Kind::BrokenPromise);
  }
}

void Machine::relate_pointers(const Path& path, const Instruction& instruction,
                              const Values& operands) {
  const Integers x = operands[0]->integers(kWord);
  const Integers y = operands[1]->integers(kWord);
  if (object_at(x.first) != object_at(y.first))
    storage_.refuse(path, instruction.location,
                    "orders or subtracts pointers into different objects");
  if (x.reach.has_strayed || y.reach.has_strayed)
    storage_.doubt(path, instruction.location,
                   "uses a pointer that has been out of bounds, which is undefined");
}

void Machine::access(Path& path, const Instruction& instruction) {
  const Pointer address = pointer_in(path, instruction, 0) + instruction.immediate;
  const Value& second = path.registers[instruction.operands[1]];
  if (instruction.opcode == Opcode::Load) {
    path.registers[instruction.result] =
        storage_.load(path, instruction, address, instruction.type);
  } else if (instruction.opcode == Opcode::Store) {
    storage_.store(path, instruction, address, instruction.type, second);
  } else if (instruction.opcode == Opcode::Copy) {
    storage_.copy(path, instruction, address, pointer_in(path, instruction, 1),
                  decide(path, instruction, 2, kWord));
  } else {
    const Bits bytes = decide(path, instruction, 2, kWord);
    const Scalar piece = bytes % 4 == 0 ? Scalar{32} : kByte;
    const Value pattern{
        Integers{(decide(path, instruction, 1, kByte) * 0x01010101U) & piece.mask()}};
    for (Bits done = 0; done < bytes && path.steps < step_limit_;
         done += piece.bytes(), ++path.steps)
      storage_.store(path, instruction, address + done, piece, pattern);
  }
}

void Machine::forget(Path& path, const Instruction& instruction) const {
  const auto object = static_cast<std::size_t>(instruction.immediate);
  if (instruction.lanes == 0)
    return path.private_memory.erase(address_of(object), program_.objects[object].size);
  for (std::size_t lane = 0; lane < instruction.lanes; ++lane)
    path.registers[instruction.result + lane] = {
        Unwritten{address_of(object) + lane * program_.objects[object].size / instruction.lanes}};
}

Bits Machine::query(const Path& path, Query what, Bits dimension) const {
  const Size3 place = coordinates(path.item, launch_.global);
  const Size3& local = launch_.local;
  const Size3 in_group{place[0] % local[0], place[1] % local[1], place[2] % local[2]};
  const bool exists = dimension < place.size();
  switch (what) {
    case Query::GlobalId: return exists ? launch_.offset[dimension] + place[dimension] : 0;
    case Query::LocalId: return exists ? in_group[dimension] : 0;
    case Query::GroupId: return exists ? place[dimension] / local[dimension] : 0;
    case Query::GlobalSize: return exists ? launch_.global[dimension] : 1;
    case Query::LocalSize: return exists ? local[dimension] : 1;
    case Query::Groups: return exists ? launch_.groups()[dimension] : 1;
    case Query::Dimensions: return launch_.dimensions;
    case Query::GlobalLinearId: return path.item;
    case Query::LocalLinearId: return linear_index(in_group, local);
    case Query::GlobalOffset: break;
  }
  return exists ? launch_.offset[dimension] : 0;
}

}  // namespace clgauge::evaluator
