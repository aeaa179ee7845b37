#include "reference/evaluator/storage.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "reference/evaluator/undefined_results.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

// Memory is charged as steps too, so that one limit bounds both.
constexpr std::uint64_t kStepsPerCell = 48;

// Each struct that a kernel copies is moved in pieces of a byte or more.
std::size_t granule_of(const Program& program) {
  std::size_t granule = 8;
  for (const Instruction& instruction : program.code) {
    if (instruction.opcode >= Opcode::Load && instruction.opcode <= Opcode::Fill)
      granule = std::min({granule, instruction.type.bytes(), std::size_t{instruction.alignment}});
  }
  return granule;
}

Bits hash_of(const Value& value, Scalar type) {
  const Integers range = value.integers(type);
  return range.first ^ std::rotl(range.span, 40);
}

}  // namespace

Storage::Storage(const Program& program, const Launch& launch, bool finds_misuse)
    : program_(program),
      launch_(launch),
      finds_misuse_(finds_misuse),
      detectors_{RaceDetector(granule_of(program)), RaceDetector(granule_of(program))} {
  for (const Object& object : program.objects) {
    const bool is_const =
        object.space != Space::Private && object.element && object.element->is_const;
    regions_.push_back({object.space, object.size,
                        object.initial ? *object.initial : std::span<const std::byte>(),
                        is_const || object.space == Space::Constant});
  }
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    Region& region = regions_.at(object_of_argument(i));
    region.size = launch.arguments[i].size;
    region.initial = launch.arguments[i].bytes;
  }
}

void Storage::start_group(std::size_t group) {
  group_ = static_cast<std::uint32_t>(group);
  shared_ = {};
  epochs_ = {};
  if (detectors_[1].size() > 0) detectors_[1].clear();
}

void Storage::pass_barrier(Bits fences) {
  constexpr Bits kLocalFence = 1;
  constexpr Bits kGlobalFence = 2;
  if ((fences & kGlobalFence) != 0) ++epochs_[0];
  if ((fences & kLocalFence) != 0) ++epochs_[1];
}

Cell Storage::merged(std::span<const Path> paths, Address address, Scalar type) const {
  Cell cell{{}, type, paths.front().item};
  for (const Path& path : paths) {
    cell.choices.push_back(view(path, regions_[object_at(address)]).load(address, type));
    cell.value = cell.choices.size() == 1 ? cell.choices.back()
                                          : either(cell.value, cell.choices.back(), type);
  }
  return cell;
}

void Storage::commit(std::span<Path> paths) {
  for (const Path& path : paths) observed_.steering |= path.steering;
  if (paths.size() == 1) return shared_.absorb(paths.front().pending);
  Layer all;
  for (const Path& path : paths) {
    for (const auto& [address, cell] : path.pending.cells()) {
      const auto* const done = all.overlap(address, cell.type.bytes());
      if (done == nullptr || done->first != address ||
          done->second.type.bytes() < cell.type.bytes())
        all.store(address, merged(paths, address, cell.type));
    }
  }
  for (Path& path : paths) path.pending = {};
  shared_.absorb(all);
}

std::string Storage::item_name(std::uint32_t item) const {
  const Size3 place = coordinates(item, launch_.global);
  if (launch_.dimensions == 1) return formatted("work-item {}", item);
  return formatted("work-item ({})", join(std::span(place).first(launch_.dimensions), ", "));
}

void Storage::doubt(const Path& path, Location location, const std::string& deed) {
  if (observed_.doubt.empty())
    observed_.doubt =
        formatted("{}: {} {}", program_.locations[location], item_name(path.item), deed);
}

void Storage::refuse(const Path& path, Location location, const std::string& deed,
                     Stop::Kind kind) const {
  const bool certain = path.certain && kind != Stop::Kind::Doubtful;
  throw Stop(certain ? kind : Stop::Kind::Doubtful,
             formatted("{}: {}{} {}", program_.locations[location],
                       certain ? "" : "depending on rounding, ", item_name(path.item), deed));
}

void Storage::refuse_unwritten(const Path& path, const Value& value, Location used_at) const {
  const auto [source, cause] = std::get<Unwritten>(value.content);
  if (cause.operation != nullptr)
    refuse(path, cause.operation->location, "uses " + complaint_about(program_, cause));
  refuse(path, value.origin != 0 ? value.origin : used_at,
         source == 0 ? "uses an undefined value"
                     : formatted("reads {} before anything has written it",
                                 element_name(program_, source)));
}

bool Storage::is_in_range(Address address) const {
  return object_at(address) < regions_.size() && offset_at(address) >= 0 &&
         std::cmp_less_equal(offset_at(address), regions_[object_at(address)].size);
}

const Storage::Region& Storage::region_for(const Path& path, const Instruction& instruction,
                                           Address address, std::size_t bytes, bool writes) const {
  const char* const verb = writes ? "writes" : "reads";
  const std::size_t object = object_at(address);
  if (object == 0 || object >= regions_.size())
    refuse(path, instruction.location, formatted("{} through a null or stray pointer", verb));
  const Region& region = regions_[object];
  if (offset_at(address) < 0 || offset_at(address) + bytes > region.size) {
    const Object& described = program_.objects[object];
    const bool counts_elements = described.is_array && described.element->size != 0;
    refuse(path, instruction.location,
           formatted("{} {}, which is out of bounds: {} has {} {}", verb,
                     element_name(program_, address), described.name,
                     region.size / (counts_elements ? described.element->size : 1),
                     counts_elements ? "elements" : "bytes"));
  }
  if (address % instruction.alignment != 0) {
    refuse(path, instruction.location,
           formatted("{} {} as a type that must be aligned to {} bytes", verb,
                     element_name(program_, address), instruction.alignment));
  }
  return region;
}

MemoryView Storage::view(const Path& path, const Region& region) const {
  static const Layer nothing;
  if (region.is_read_only) return {nothing, nothing, region.initial};
  return region.space == Space::Private ? MemoryView{path.private_memory, nothing, region.initial}
                                        : MemoryView{path.pending, shared_, region.initial};
}

void Storage::report(const Path& path, Location location, const std::optional<Misuse>& misuse) {
  if (!misuse) return;
  if (misuse->is_invalid) refuse(path, location, misuse->deed);
  doubt(path, location, misuse->deed);
}

void Storage::check_pointer(Path& path, const Instruction& instruction, const Pointer& pointer,
                            Scalar type, bool writes) {
  report(path, instruction.location,
         misuse_of_pointer(program_, instruction, pointer, type.bytes()));
  std::size_t remembered = 0;
  const auto breach = path.restrictions.access(pointer, writes, instruction.location, remembered);
  path.steps += kStepsPerCell * remembered;
  if (!breach) return;
  const Object& restricted = program_.objects[breach->pointer];
  // Where a variable's promise ends is not known, nor what an address in an integer is based on.
  report(path, instruction.location,
         Misuse{formatted("reaches {} both through the restrict pointer {} and in another way (the "
                          "other is at {}), and writes it",
                          element_name(program_, pointer.address), restricted.name,
                          program_.locations[breach->other]),
                restricted.is_parameter && (path.steering & kUnpromised) == 0});
}

void Storage::check_for_race(Path& path, const Instruction& instruction, Address address,
                             Scalar type, const Value* written) {
  const Region& region = regions_[object_at(address)];
  if (region.space == Space::Private || region.is_read_only) return;
  const std::size_t space = region.space == Space::Local ? 1 : 0;
  RaceDetector& detector = detectors_[space];
  const Access access{path.item, group_, epochs_[space], instruction.location, path.certain};
  const std::size_t size_before = detector.size();
  const std::optional<Race> race =
      written != nullptr ? detector.write(address, type.bytes(), access, hash_of(*written, type))
                         : detector.read(address, type.bytes(), access);
  path.steps += kStepsPerCell * (detector.size() - size_before);
  if (!race || (race->stores_same_value && !observed_.doubt.empty())) return;
  const std::string deed =
      formatted("{} {} in a race with {} at {}", written != nullptr ? "writes" : "reads",
                element_name(program_, address), item_name(race->other.item),
                program_.locations[race->other.location]);
  if (race->stores_same_value)
    return doubt(path, instruction.location, deed + ", though both store the same value");
  refuse(
      path, instruction.location,
      formatted("{}: no barrier on {} memory orders them", deed, space == 1 ? "local" : "global"),
      race->other.certain ? Stop::Kind::Invalid : Stop::Kind::Doubtful);
}

Value Storage::load(Path& path, const Instruction& instruction, const Pointer& from, Scalar type) {
  const Address address = from.address;
  const MemoryView memory = view(path, region_for(path, instruction, address, type.bytes(), false));
  const auto* const hit = memory.overlap(address, type.bytes());
  if (finds_misuse_) {
    check_pointer(path, instruction, from, type, false);
    check_for_race(path, instruction, address, type, nullptr);
    if (hit != nullptr && instruction.opcode == Opcode::Load)
      report(path, instruction.location,
             misuse_of_cell(program_, instruction, address, hit->second));
  }
  Value value = memory.load(address, type, hit);
  if (value.is_unwritten() && value.origin == 0) value.origin = instruction.location;
  return value;
}

void Storage::store(Path& path, const Instruction& instruction, const Pointer& to, Scalar type,
                    const Value& value) {
  const Address address = to.address;
  const Region& region = region_for(path, instruction, address, type.bytes(), true);
  if (region.is_read_only) {
    throw Stop(
        Stop::Kind::Unsupported,
        formatted("{}: clgauge cannot model a write to {}, which is declared const",
                  program_.locations[instruction.location], element_name(program_, address)));
  }
  // Setting one lane of a vector stores the others back, and copying a struct copies its padding.
  if (const auto* const unwritten = std::get_if<Unwritten>(&value.content);
      unwritten != nullptr && region.space == Space::Global) {
    const bool is_spare_lane =
        instruction.immediate > 0 && regions_[object_at(unwritten->source)].space == Space::Private;
    const bool only_moved = instruction.opcode == Opcode::Copy || is_spare_lane ||
                            unwritten->source == 0 || unwritten->source == address;
    if (!only_moved || (value.marks & kComputed) != 0)
      refuse_unwritten(path, value, instruction.location);
  }
  if (finds_misuse_) {
    check_pointer(path, instruction, to, type, true);
    check_for_race(path, instruction, address, type, &value);
    if (const auto* const hit = view(path, region).overlap(address, type.bytes()))
      report(path, instruction.location,
             misuse_of_cell(program_, instruction, address, hit->second));
    if (region.space == Space::Global) observed_.written_objects.insert(object_at(address));
  }
  Cell cell{value, type, path.item, {}, &instruction};
  if (region.space != Space::Private) cell.value.marks |= path.steering;
  if ((region.space == Space::Private ? path.private_memory : path.pending)
          .store(address, std::move(cell)))
    path.steps += kStepsPerCell;
}

void Storage::copy(Path& path, const Instruction& instruction, Pointer to, const Pointer& from,
                   std::size_t bytes) {
  const MemoryView source = view(path, region_for(path, instruction, from.address, bytes, false));
  const bool is_output =
      region_for(path, instruction, to.address, bytes, true).space == Space::Global;
  if (const auto [first, second] = std::minmax(to.address, from.address);
      first != second && second - first < bytes)
    refuse(path, instruction.location, "copies a struct onto a part of itself");
  std::vector<Cell> pieces;
  for (std::size_t done = 0; done < bytes; done += pieces.back().type.bytes()) {
    const Scalar type = source.piece_at(from.address + done, bytes - done);
    pieces.push_back({load(path, instruction, from + done, type), type});
  }
  if (is_output && bytes > 0 && std::ranges::all_of(pieces, &Value::is_unwritten, &Cell::value))
    refuse_unwritten(path, pieces.front().value, instruction.location);
  for (const Cell& piece : pieces) {
    store(path, instruction, to, piece.type, piece.value);
    to.address += piece.type.bytes();
  }
  path.steps += pieces.size();
}

}  // namespace clgauge::evaluator
