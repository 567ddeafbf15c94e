// A kernel's first parameters are the block that it changes, and its size. `matrix` is its number in the stack.

#define BLOCK(Type, name) GLOBAL Type *name, s64 name##_offset, s64 name##_down, s64 name##_across, s64 name##_pitch
#define TARGET BLOCK(T, a), u32 rows, u32 columns
#define AT(name, row, column) \
    name[name##_offset + matrix * name##_pitch + (s64)(row) * name##_down + (s64)(column) * name##_across]
