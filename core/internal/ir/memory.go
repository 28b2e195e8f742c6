package ir

// The attributes in which lowering records how memory is laid out, in bytes.
const (
	// BufferOffsetAttr on a variable says how far past ConstantBase or GlobalBase it lies.
	BufferOffsetAttr = "gen-buffer-offset"
	// LocalBytesAttr on a kernel is the size of its variables in local memory.
	LocalBytesAttr = "gen-local-bytes"
	// PrivateBytesAttr on a function is the size of one work-item's frame.
	PrivateBytesAttr = "gen-private-bytes"
)

// The operand of MemFence, with OpenCL's values.
const (
	FenceLocal  = 1
	FenceGlobal = 2
)

// Surface is the memory that a message addresses. One that is not negative is the index of a
// pointer parameter of the kernel, and its addresses are i32 offsets into that buffer.
type Surface int32

// The surfaces that belong to no parameter.
const (
	FlatSurface    Surface = -1 // global and constant memory, by i64 address
	LocalSurface   Surface = -2 // shared local memory, by i32 offset
	PrivateSurface Surface = -3 // scratch, by i32 addresses that come from PrivateAddress
)

// Surface is the one that a SurfaceLoad or its like addresses.
func (v *Value) Surface() Surface { return Surface(v.Args[0].Int()) }
