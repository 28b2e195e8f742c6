package gen

import (
	"github.com/genplay-dev/genplay/core/internal/block2d"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Request is the meaning of a message. [Request.Message] turns it into descriptors, and
// [Inst.Request] reads it back. Fields that a kind does not list stay zero.
type Request struct {
	Kind RequestKind
	// Write makes a store of a kind that also loads.
	Write bool
	// A64 takes 8-byte addresses in place of 4-byte offsets into the surface.
	A64 bool
	// Surface is the binding table index. A64 messages other than LSC ones give [Stateless].
	Surface uint8
	// Lanes is the number of channels that the payload is laid out for, which may exceed the number that run.
	Lanes int
	// Components selects x, y, z and w by bits 0 to 3.
	Components uint8
	// Each address moves Count elements of ElemBytes.
	ElemBytes, Count int
	// ByteAddress says that a block read's address counts bytes and need only be dword-aligned.
	ByteAddress bool
	Atomic      AtomicOp
	// Return asks for an atomic's old value, or for a reply when a fence is done.
	Return bool
	// Offset is the position of a scratch block in bytes, a multiple of 32, or a URB message's first slot.
	// An LSC message adds it to each address: see [Request.OffsetFits].
	Offset int
	// PerDword masks each dword of a scratch block by its own channel.
	PerDword bool
	// Flush and Scope are the cache controls of a fence, as the hardware numbers them.
	Flush, Scope uint8

	// Local sends an LSC message to shared local memory, and Addressing says how others find their surface.
	Local      bool
	Addressing Addressing
	// Typed sends an LSC fence to the unit that writes images.
	Typed bool
	// Transposed makes an LSC message move contiguous data at a single address.
	Transposed bool
	// Caching is an LSC message's cache policy, which changes no result.
	Caching uint8
	// CachesConstants, from Xe2 on, makes a load keep in L3 as constants what its policy keeps there.
	CachesConstants bool

	// Prefetch makes an LSC load only warm the caches. It has no reply.
	Prefetch bool
	// Order is how a 2D block lies in the registers. From Xe2 on, Columns and Rows are added to its position.
	Order         block2d.Order
	Columns, Rows int16
	// Header says that an image or render-target message's payload starts with a header.
	Header bool
	// Coordinates counts the values that each lane of an image message gives.
	Coordinates int
	// UpperLanes applies a typed or render-target message to the second half of a group of lanes twice its width.
	UpperLanes bool
	Sampler    uint8
	Sample     sampling.Op
	// HalfInput gives the sampler 16-bit parameters, and HalfReturn makes it reply with such values.
	HalfInput, HalfReturn bool
	// Indexed says that the surface, and any sampler, are known only at run time, from a0.
	Indexed bool

	// SlotOffsets and Masked say that a URB message's handles are followed by a register of slots
	// to add to Offset, and by one of masks.
	SlotOffsets, Masked bool
	// LastTarget marks the last write of these pixels, and Replicated gives them all one colour.
	LastTarget, Replicated bool
	// On Xe, these stand in for the header of a render-target write.
	BlendIndex              uint8
	SourceAlpha, NullTarget bool
	// From Xe2 on, the write announces these optional parts of its data too.
	SampleMask, Depth, Stencil bool
}

// RequestKind is a family of messages.
type RequestKind uint8

// The kinds of request, each with the fields that it uses.
const (
	// MsgUntyped moves consecutive dwords for each lane: Write, A64, Surface, Lanes, Components.
	MsgUntyped RequestKind = iota + 1
	// MsgBytes moves 1, 2 or 4 unaligned bytes in a dword for each lane: Write, A64, Surface, Lanes, ElemBytes.
	MsgBytes
	// MsgScattered moves dwords or, with A64, qwords: Write, A64, Surface, Lanes, ElemBytes, Count.
	MsgScattered
	// MsgBlock moves 1, 2, 4 or 8 owords at the header's address: Write, A64, Surface, Count, ByteAddress.
	MsgBlock
	// MsgScratch moves 1, 2, 4 or 8 blocks of 32 bytes: Write, Count, Offset, PerDword.
	MsgScratch
	// MsgAtomic updates a value for each lane: A64, Surface, Lanes, ElemBytes, Atomic, Return.
	MsgAtomic
	// MsgFence orders memory accesses: Surface (0 or [SLM]), Return, Flush.
	MsgFence
	// MsgBarrier signals that the thread has reached the barrier.
	MsgBarrier
	// MsgEndThread ends a compute thread. Its send needs the option [EOT].
	MsgEndThread
	// MsgTyped moves an image's pixels: Write, Surface, Lanes, Components, Header, Coordinates, UpperLanes.
	// In the place of Components it may have Atomic and Return, to update a pixel of one dword.
	MsgTyped
	// MsgMedia moves a rectangle of a 2D image's bytes, which the header describes: Write, Surface, and
	// in Count the registers that it fills. Rows lie at a pitch of their width, rounded up to a power of two.
	MsgMedia
	// MsgSample asks the sampler: Surface, Sampler, Sample, Lanes, Header, Coordinates, HalfInput, HalfReturn,
	// and in Count the number of components that the header leaves enabled.
	MsgSample
	// MsgSamplerFlush empties the sampler's cache, and replies when that is done.
	MsgSamplerFlush
	// MsgURB moves Count dwords of a URB entry for each lane: Write, Lanes, Offset, Count, and either
	// SlotOffsets and Masked, or ByteAddress, with which handles and Offset count bytes.
	MsgURB
	// MsgURBFence replies when the thread's writes to the URB can be seen by the others of its patch.
	MsgURBFence
	// MsgRenderTarget writes pixels, with Count registers of data after any header: Write, Surface,
	// Lanes, Count, Header, UpperLanes, LastTarget, Replicated, BlendIndex, SourceAlpha, NullTarget,
	// SampleMask, Depth, Stencil. Without a header, the data is the first payload.
	MsgRenderTarget
	// MsgLSC loads or stores: Write, A64, Local, Addressing, Surface, Lanes, ElemBytes, Caching, Offset,
	// Transposed, and either Count or Components. A byte or word that is not transposed takes a dword.
	MsgLSC
	// MsgLSCAtomic is like MsgAtomic, with Local, Addressing, Caching and Offset.
	MsgLSCAtomic
	// MsgLSCFence orders memory accesses: Local, Typed, Scope, Flush.
	MsgLSCFence
	// MsgBlock2D moves the rectangles of a matrix that its header describes: Write, A64, ElemBytes, Caching, Prefetch,
	// Order, Columns, Rows, and in Count the registers that it fills.
	MsgBlock2D
)

// The binding table indexes with a fixed meaning.
const (
	Bindless             = 252
	StatelessNonCoherent = 253
	SLM                  = 254
	Stateless            = 255
)

// A [MsgBlock] moves owords. Its header has a 64-bit address in the first qword, or an offset in [BlockOffsetDword].
const (
	OwordShift       = 4
	OwordBytes       = 1 << OwordShift
	MaxBlockOwords   = 8
	BlockOffsetDword = 2
)

// scratchBlockBytes is what the Count of a [MsgScratch] counts, whatever the size of a register.
const scratchBlockBytes = 32

// FlushDataPortL1 in a [MsgFence] invalidates the L1 cache, from Xe-LP on.
const FlushDataPortL1 = 1

// The scopes of a [MsgLSCFence], and what it does to the caches within them.
const (
	ScopeTile = 2
	ScopeGPU  = 3

	FlushEvict      = 1 // writes dirty lines back, and invalidates all
	FlushInvalidate = 2 // invalidates clean lines
	FlushReserved   = 6 // acts as "none"
)

// Cache policies of an LSC store. Those from CacheStreaming on keep the data in L1.
const (
	CacheDefault   = 0 // the surface's own
	CacheStreaming = 5
	CacheWriteBack = 7
)

// A64AtomicLanes is the only width that a [MsgAtomic] with 64-bit addresses has.
const A64AtomicLanes = 8

// Addressing says how an LSC message finds its surface.
type Addressing uint8

// The ways to find a surface, by their hardware numbers.
const (
	Flat Addressing = iota
	BindlessSurface
	SurfaceState // named by the extended descriptor, as scratch is
	BindingTable
)

// AtomicOp is what an atomic message does to memory.
type AtomicOp uint8

// The atomic operations. Those up to AtomicPreDec have the data port's numbers.
const (
	AtomicAnd AtomicOp = iota + 1
	AtomicOr
	AtomicXor
	AtomicExchange
	AtomicInc
	AtomicDec
	AtomicAdd
	AtomicSub
	AtomicReverseSub // not in LSC
	AtomicSMax
	AtomicSMin
	AtomicUMax
	AtomicUMin
	AtomicCompareExchange // takes the expected values, then the new ones
	AtomicPreDec          // returns the new value; not in LSC
	AtomicFMax
	AtomicFMin
	AtomicFCompareExchange
	AtomicFAdd
	AtomicFSub
	AtomicLoad // only in LSC
)

var atomics = [...]struct {
	name     string
	operands int
	lsc      uint32
}{
	AtomicAnd: {"and", 1, 24}, AtomicOr: {"or", 1, 25}, AtomicXor: {"xor", 1, 26},
	AtomicExchange: {"exchange", 1, 11}, AtomicInc: {"inc", 0, 8}, AtomicDec: {"dec", 0, 9},
	AtomicAdd: {"add", 1, 12}, AtomicSub: {"sub", 1, 13}, AtomicReverseSub: {"reverse sub", 1, 0},
	AtomicSMax: {"smax", 1, 15}, AtomicSMin: {"smin", 1, 14}, AtomicUMax: {"umax", 1, 17}, AtomicUMin: {"umin", 1, 16},
	AtomicCompareExchange: {"compare-exchange", 2, 18}, AtomicPreDec: {"pre-decrement", 0, 0},
	AtomicFMax: {"fmax", 1, 22}, AtomicFMin: {"fmin", 1, 21}, AtomicFCompareExchange: {"float compare-exchange", 2, 23},
	AtomicFAdd: {"fadd", 1, 19}, AtomicFSub: {"fsub", 1, 20}, AtomicLoad: {"load", 0, 10},
}

func (op AtomicOp) String() string { return atomics[op].name }

// Operands is the number of values that each lane sends beside its address.
func (op AtomicOp) Operands() int { return atomics[op].operands }
