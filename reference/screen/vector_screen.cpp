// Compiled once per instruction set. Whatever it emits must depend on `Vector`, or the linker could
// pick this copy for a processor that cannot run it; a self-test checks that.
#include "reference/screen/vector_lanes.hpp"
// The templates below find the vector overloads only if those come first.
#include "reference/screen/tile_screen.hpp"

namespace clgauge::screen {

template <>
std::unique_ptr<Screen> make_vector_screen<CLGAUGE_LANES>(const Function& result,
                                                          const Format& type) {
  return std::make_unique<TileScreen<Vector>>(result, type);
}

}  // namespace clgauge::screen
