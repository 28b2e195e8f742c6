package target

// Graphics is what graphics shaders find in their payloads, and put in their messages. The stages that work on
// vertices have a channel for each dword of a register. The source is Mesa's compiler, in src/intel/compiler/brw.
type Graphics struct {
	// HasGraphicsPipeline says that the hardware can draw. If not, the rest is zero.
	HasGraphicsPipeline bool
	// PushRegisters bounds the constants that are pushed to a shader.
	PushRegisters int

	// AddressesURB says that a URB handle is an address in bytes, at which messages like the load/store cache's
	// read and write. Otherwise a message gives handles, slots and masks apart.
	AddressesURB bool
	// HasURBFence says that other threads are sure to see a write to the URB only after a fence (IGC's hasURBFence).
	HasURBFence bool

	// HasSinglePatch says that a hull shader's thread can take the control points of one patch.
	HasSinglePatch bool
	// PrefersMultiPatch says that it takes a patch in each channel unless it is told otherwise.
	PrefersMultiPatch bool
	// HullInstance is where r0.2 has the number of a hull shader's thread within its patch.
	HullInstance BitField
	// HullBarrier is where r0.2 has a hull shader's barrier ID or, with BarrierCountsThreads, its threads.
	HullBarrier BitField
	// HullCountShift places the number of threads in a hull shader's barrier message, if that has an ID.
	HullCountShift int

	// RepeatsPixelHeader says that each 16 pixels have a header of their own, whose upper half places their quads.
	// Otherwise r0 is followed by a register that does so for each 16.
	RepeatsPixelHeader bool
	// FacingBit marks a back face. It counts the bits of a pixel shader's payload.
	FacingBit int
	// Planes lays out a pixel shader's setup data.
	Planes PlaneLayout

	// HasTargetExDesc says that a render-target write's extended descriptor can stand in for its header.
	HasTargetExDesc bool
	// TargetExDescListsParts says that it also announces depth, stencil and a sample mask, and so has the target's
	// number higher up. There is then no header, and one write can serve 32 pixels.
	TargetExDescListsParts bool

	// SamplerPointerHasFlags says that a sampler message's header has flags below its pointer to the samplers,
	// where r0.3 has other bits. The sampler then needs nothing else of r0.
	SamplerPointerHasFlags bool
	// PacksArrayIndex says that a sample with a bias or a level has a cube array's index in the low bits of that.
	PacksArrayIndex bool
	// HasVolumeGradients says that a sample with gradients takes those of a third coordinate
	// (IGC's supports3DAndCubeSampleD).
	HasVolumeGradients bool
	// HasGatherOffsets says that a gather can take two offsets as parameters (IGC's supportsGather4PO).
	HasGatherOffsets bool
	// LoadsSamplesByWords says that the loads from a multisampled texture have parameters of 16 bits
	// (IGC's supports16BitLdMcs).
	LoadsSamplesByWords bool
	// ReadsNormalizedImages says that a typed read converts normalized integers to floats, as the sampler does
	// (Mesa's isl_lower_storage_image_format).
	ReadsNormalizedImages bool
}

// NoGraphics is the [Graphics] of a GPU that only computes.
var NoGraphics Graphics

// PlaneLayout describes the setup data of one component of an attribute: the coefficients of c + p*b1 + q*b2.
type PlaneLayout struct {
	// Dwords is its size. No plane straddles two registers.
	Dwords int
	// P, Q and C say which dword has each coefficient.
	P, Q, C int
}

// PlaneOffset is the byte at which the n-th plane of a pixel shader's setup data starts.
func (t *Target) PlaneOffset(n int) int {
	perRegister := t.NativeWidth() / t.Planes.Dwords
	return n/perRegister*t.GRFBytes + n%perRegister*t.Planes.Dwords*4
}

// HalfPixels is how many channels make one half of a SIMD32 pixel shader. Each half has its own part of the payload.
const HalfPixels = 16

// QuadsAddress is the first byte of the eight dwords that place the quads of one half.
func (t *Target) QuadsAddress(half int) int {
	if t.RepeatsPixelHeader {
		return half*t.GRFBytes + t.GRFBytes/2
	}
	return (1 + half) * t.GRFBytes
}
