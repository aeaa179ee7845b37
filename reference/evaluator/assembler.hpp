// Appends instructions, registers and objects to a program.
#pragma once

#include "reference/evaluator/program.hpp"

namespace clgauge::evaluator {

// A scalar or a vector, as a register per lane.
struct Registers {
  Scalar type;
  std::vector<Register> registers;

  [[nodiscard]] std::size_t size() const { return registers.size(); }
  // A scalar stands for every lane.
  Register operator[](std::size_t lane) const { return registers.at(size() == 1 ? 0 : lane); }
};

class Assembler {
 public:
  explicit Assembler(Program& program) : program_(program) {}

  // The location of the instructions that follow.
  void move_to(const std::string& location);
  void move_to(Location location) { location_ = location; }
  // Whether they have the liberties of unsafe math.
  void set_relaxed(bool is_relaxed) { is_relaxed_ = is_relaxed; }
  // The block that they are in.
  void enter(Block block) { block_ = block; }
  [[nodiscard]] Block block() const { return block_; }
  Block new_block(Block outer);
  [[nodiscard]] std::string location() const { return program_.locations.at(location_); }
  [[nodiscard]] std::size_t position() const { return program_.code.size(); }

  Register new_register(const Value& initial = {});
  Register integer(Bits bits);
  Register floating(double value) { return new_register({Floats::point(value)}); }
  // Returns its number.
  std::size_t new_object(Object object);

  // Returns its number.
  std::uint32_t new_note(const std::string& text);

  void append(Instruction instruction);
  // A work-item that gets here does that, and so no driver can be held to its results.
  void doubt(const std::string& deed) { append({.opcode = Opcode::Doubt, .note = new_note(deed)}); }
  // Gives the instruction a new register for its result.
  Register compute(Instruction instruction);
  // The instruction once per lane.
  Registers for_each_lane(Instruction instruction, const std::vector<Registers>& operands);

  Registers load(Register address, Scalar type, std::size_t lanes, std::size_t alignment,
                 Record record = 0);
  void store(Register address, const Registers& value, std::size_t alignment, Record record = 0);
  // The same bits, as lanes of another type.
  Registers reinterpret(const Registers& value, Scalar type, std::size_t lanes);

 private:
  Program& program_;
  Location location_ = 0;
  bool is_relaxed_ = false;
  Block block_ = 0;
  std::map<std::string, std::uint32_t> notes_;
  std::map<std::string, Location> locations_;
  std::map<Bits, Register> integers_;
};

}  // namespace clgauge::evaluator
