#include "reference/evaluator/assembler.hpp"

#include <algorithm>

#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::size_t kMostInstructions = 1000000;
constexpr std::size_t kMostObjects = 65000;

// Only the first lane of a vector need be aligned as the vector is.
std::uint8_t lane_alignment(std::size_t alignment, std::size_t lane, Scalar type) {
  return static_cast<std::uint8_t>(
      std::min<std::size_t>(alignment, lane == 0 ? 128 : type.bytes()));
}

}  // namespace

void Assembler::move_to(const std::string& location) {
  const auto [entry, is_new] = locations_.try_emplace(location, program_.locations.size());
  if (is_new) program_.locations.push_back(location);
  location_ = entry->second;
}

Register Assembler::new_register(const Value& initial) {
  program_.registers.push_back(initial);
  return static_cast<Register>(program_.registers.size() - 1);
}

Register Assembler::integer(Bits bits) {
  const auto [entry, is_new] = integers_.try_emplace(bits);
  if (is_new) entry->second = new_register({Integers{bits}});
  return entry->second;
}

std::size_t Assembler::new_object(Object object) {
  if (program_.objects.size() == kMostObjects)
    throw Stop(Stop::Kind::Unsupported, "more than 65,000 variables, once helpers are inlined");
  program_.objects.push_back(std::move(object));
  return program_.objects.size() - 1;
}

Block Assembler::new_block(Block outer) {
  program_.outer_blocks.push_back(outer);
  return static_cast<Block>(program_.outer_blocks.size() - 1);
}

std::uint32_t Assembler::new_note(const std::string& text) {
  const auto [entry, is_new] = notes_.try_emplace(text, program_.notes.size());
  if (is_new) program_.notes.push_back(text);
  return entry->second;
}

void Assembler::append(Instruction instruction) {
  if (position() == kMostInstructions)
    throw Stop(Stop::Kind::Unsupported, "more than a million operations, once helpers are inlined");
  instruction.location = location_;
  instruction.block = block_;
  instruction.is_relaxed |= is_relaxed_;
  program_.code.push_back(instruction);
}

Register Assembler::compute(Instruction instruction) {
  instruction.result = new_register();
  append(instruction);
  return instruction.result;
}

Registers Assembler::for_each_lane(Instruction instruction,
                                   const std::vector<Registers>& operands) {
  Registers results{instruction.result_type, {}};
  const std::size_t width = std::ranges::max_element(operands, {}, &Registers::size)->size();
  instruction.is_on_vectors = width > 1;
  for (std::size_t lane = 0; lane < width; ++lane) {
    for (std::size_t i = 0; i < operands.size(); ++i)
      instruction.operands.at(i) = operands[i][lane];
    results.registers.push_back(compute(instruction));
  }
  return results;
}

Registers Assembler::load(Register address, Scalar type, std::size_t lanes, std::size_t alignment,
                          Record record) {
  Registers loaded{type, {}};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    loaded.registers.push_back(compute({.opcode = Opcode::Load,
                                        .type = type,
                                        .operands = {address},
                                        .immediate = static_cast<std::int64_t>(lane * type.bytes()),
                                        .alignment = lane_alignment(alignment, lane, type),
                                        .record = record}));
  }
  return loaded;
}

void Assembler::store(Register address, const Registers& value, std::size_t alignment,
                      Record record) {
  for (std::size_t lane = 0; lane < value.size(); ++lane) {
    append({.opcode = Opcode::Store,
            .type = value.type,
            .operands = {address, value[lane]},
            .immediate = static_cast<std::int64_t>(lane * value.type.bytes()),
            .alignment = lane_alignment(alignment, lane, value.type),
            .record = record});
  }
}

Registers Assembler::reinterpret(const Registers& value, Scalar type, std::size_t lanes) {
  if (value.size() == lanes) return {type, value.registers};
  doubt("reinterprets a value as another number of lanes, which is implementation-defined");
  const Register scratch = integer(
      address_of(new_object({"a reinterpreted value", Space::Private, lanes * type.bytes()})));
  store(scratch, value, 8);
  return load(scratch, type, lanes, 8);
}

}  // namespace clgauge::evaluator
