// The machine and the race detector, on programs that are put together here, with no compiler or
// driver.
#include <format>
#include <random>

#include "reference/evaluator/evaluation.hpp"
#include "reference/evaluator/stop.hpp"
#include "suites/catch.hpp"
#include "suites/self/devices.hpp"

namespace clgauge::test {
namespace {

using evaluator::Access, evaluator::Instruction, evaluator::Opcode, evaluator::Query,
    evaluator::RaceDetector, evaluator::Register, evaluator::Stop;

// A kernel with one argument, a buffer of eight ints that start as 10, 11, 12 and so on.
class TinyKernel {
 public:
  TinyKernel() {
    program_.objects = {{"null"}, {.name = "y", .space = Space::Global, .is_parameter = true}};
    program_.locations = {"", "tiny.cl:1"};
    constant(0);
    std::array<std::int32_t, 8> numbers{};
    std::ranges::iota(numbers, 10);
    const auto bytes = std::as_bytes(std::span(numbers));
    launch.arguments = {{bytes.size(), {bytes.begin(), bytes.end()}}};
  }

  Register constant(Bits value) {
    program_.registers.push_back({evaluator::Integers{value}});
    return static_cast<Register>(program_.registers.size() - 1);
  }

  Register emit(Opcode opcode, std::array<Register, kMaxArity> operands, std::int64_t immediate = 0,
                evaluator::Scalar type = kInteger) {
    program_.code.push_back({.opcode = opcode,
                             .type = type,
                             .operands = operands,
                             .immediate = immediate,
                             .result = constant(0),
                             .location = 1});
    return program_.code.back().result;
  }

  Register ask(Query query) {
    return emit(Opcode::WorkItem, {}, static_cast<std::int64_t>(query), evaluator::kWord);
  }
  Register sum(Register a, Register b) {
    return emit(Opcode::IntegerAdd, {a, b}, 0, evaluator::kWord);
  }
  Register load(Register index) { return emit(Opcode::Load, {element(index)}); }
  void store(Register index, Register value) { emit(Opcode::Store, {element(index), value}); }

  // The buffer's numbers that were written, or else why the machine stopped.
  std::string run() try {
    emit(Opcode::Return, {});
    const auto arithmetic =
        evaluator::range_arithmetic(evaluator::Licence::from(full_device(), ""));
    evaluator::Machine machine(program_, launch, *arithmetic, {});
    std::vector<std::uint32_t> items(volume(launch.global));
    std::ranges::iota(items, 0);
    std::string written;
    for (const auto& [address, cell] : machine.run(items, 10000).cells())
      written += std::format("y[{}]={} ", evaluator::offset_at(address) / 4,
                             cell.value.integers(kInteger).first);
    return written;
  } catch (const Stop& stop) {
    return stop.what();
  }

  Launch launch{Grid::line(2, 2)};

 private:
  static constexpr evaluator::Scalar kInteger{32, false, true};

  Register element(Register index) {
    return emit(Opcode::Offset, {constant(evaluator::address_of(1)), index}, 4, evaluator::kWord);
  }

  evaluator::Program program_;
};

TEST_CASE("machine: each work-item has its own ids, which start at the offset") {
  TinyKernel kernel;
  kernel.launch.offset = {3, 0, 0};
  kernel.store(kernel.ask(Query::GlobalId),
               kernel.sum(kernel.ask(Query::LocalId), kernel.ask(Query::GlobalOffset)));
  CHECK(kernel.run() == "y[3]=3 y[4]=4 ");
}

TEST_CASE("machine: work-items may swap values across a barrier, and race without one") {
  const bool has_barrier = GENERATE(true, false);
  TinyKernel kernel;
  const Register id = kernel.ask(Query::GlobalId);
  const Register others =
      kernel.load(kernel.emit(Opcode::Xor, {id, kernel.constant(1)}, 0, evaluator::kWord));
  if (has_barrier) kernel.emit(Opcode::Barrier, {kernel.constant(3)});
  kernel.store(id, others);
  const std::string outcome = kernel.run();
  INFO(outcome);
  CHECK((has_barrier ? outcome == "y[0]=11 y[1]=10 " : contains(outcome, "race")));
}

TEST_CASE("machine: it stops at an overrun, at a barrier that some miss, and in an endless loop") {
  const auto outcome_of = [](const auto& write) {
    TinyKernel kernel;
    write(kernel, kernel.ask(Query::GlobalId));
    return kernel.run();
  };
  CHECK(outcome_of([](TinyKernel& k, Register id) { k.store(k.sum(id, k.constant(6)), id); }) ==
        "y[6]=0 y[7]=1 ");
  CHECK_THAT(outcome_of([](TinyKernel& k, Register id) { k.store(k.sum(id, k.constant(7)), id); }),
             Catch::Matchers::StartsWith("tiny.cl:1: work-item 1 writes"));
  const std::string divergent = outcome_of([](TinyKernel& k, Register id) {
    k.emit(Opcode::Branch, {id}, 3);
    k.emit(Opcode::Barrier, {k.constant(3)});
  });
  INFO(divergent);
  CHECK(contains(divergent, "barrier"));
  CHECK(contains(outcome_of([](TinyKernel& k, Register /*id*/) { k.emit(Opcode::Jump, {}, 0); }),
                 "steps"));
}

struct Touch {
  Access access;
  bool writes;
  std::size_t cell;
};

// Two groups of three work-items in turn, each with some barriers, touch four cells.
std::vector<Touch> random_touches(std::mt19937& engine) {
  std::vector<Touch> touches;
  for (std::uint32_t turn = 0; turn < 18; ++turn) {
    const Access access{turn / 9 * 3 + turn % 3, turn / 9, turn / 3 % 3};
    while (engine() % 4 == 0) touches.push_back({access, engine() % 4 == 0, engine() % 4});
  }
  return touches;
}

TEST_CASE("races: the detector finds the first that comparing all pairs finds, and no other") {
  std::mt19937 engine(Catch::rngSeed());
  std::array<int, 2> outcomes{};
  for (int round = 0; round < 20000; ++round) {
    const std::vector<Touch> touches = random_touches(engine);
    RaceDetector detector(4);
    bool races = false;
    for (std::size_t i = 0; i < touches.size() && !races; ++i) {
      const auto& [access, writes, cell] = touches[i];
      races = std::ranges::any_of(std::span(touches).first(i), [&](const Touch& earlier) {
        const bool is_ordered =
            earlier.access.item == access.item ||
            (earlier.access.group == access.group && earlier.access.epoch < access.epoch);
        return earlier.cell == cell && (earlier.writes || writes) && !is_ordered;
      });
      const auto found =
          writes ? detector.write(4 * cell, 4, access, i) : detector.read(4 * cell, 4, access);
      if (found.has_value() != races) FAIL("round " << round << ", touch " << i << ": " << races);
    }
    ++outcomes[races ? 1 : 0];
  }
  CHECK(std::ranges::min(outcomes) > 2000);
}

TEST_CASE("races: stores of one value are told apart, and so are parts of a wide access") {
  RaceDetector detector(4);
  CHECK(!detector.write(0, 8, {0}, 7));
  CHECK(detector.write(0, 8, {1}, 7).value().stores_same_value);
  CHECK(!detector.read(8, 4, {2}));
  CHECK(detector.read(4, 4, {2}).value().other.item == 0);
  CHECK(!detector.write(4, 4, {3}, 8).value().stores_same_value);
}

}  // namespace

}  // namespace clgauge::test
