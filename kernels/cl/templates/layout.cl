
// Follows the user's source, and stores the sizes and offsets of its structs.
#define CLGAUGE_SIZE(type) sizeof(type)
#define CLGAUGE_OFFSET(type, field) ((__global char*)&((__global type*)room)->field - room)
#define CLGAUGE_FIELD_SIZE(type, field) sizeof(((__global type*)room)->field)

__kernel void clgauge_layout(__global uint* numbers, __global char* room) {
$MEASUREMENTS}
