package ir

// The operands of a SampleTexture. The first three must be the same in all channels, and the next three constants.
const (
	// MessageSurface is an index of the binding table. The messages for storage images start with it too.
	MessageSurface = iota
	MessageSampler
	// MessageOffsets has four bits for each of u, v and r, with u's highest.
	MessageOffsets
	// MessageComponent is the one to gather, and MessageOp a sampling.Op.
	MessageComponent
	MessageOp
	// MessageCount says how many of the operands from MessageParams on are sent.
	MessageCount
	MessageParams
)

// ImageCmpXchg stands in the place of an AtomicOp, for an UpdateImage that compares and exchanges.
const ImageCmpXchg = NumAtomicOps

const (
	// EntryData is the first operand of a WriteEntry or a StoreEntry that is data.
	EntryData = 4
	// EntryMaskShift is where the mask of a WriteEntry has that operand's bit.
	EntryMaskShift = 16
	// NullTarget is the render target of a WriteTarget that has no colour.
	NullTarget = -1
)

// IsGraphics reports whether id belongs to IGC's dialect for graphics shaders.
func (id Intrinsic) IsGraphics() bool { return InputComponent <= id && id <= CutHeader }

// IsStageOperation reports whether id is one that only a lowered graphics shader has.
func (id Intrinsic) IsStageOperation() bool { return ConstantBlock <= id && id <= WriteTarget }

// IsGradient reports whether id is a derivative across a quad of pixels.
func (id Intrinsic) IsGradient() bool { return GradientX <= id && id <= GradientYFine }

// IsStageReply reports whether v is a graphics shader's message that gives a vector.
func (v *Value) IsStageReply() bool {
	return v.IsIntrinsic(ReadEntry) || v.IsIntrinsic(SampleTexture) || v.IsIntrinsic(ReadImage)
}

// UsesTexture reports whether id is one of the dialect's for textures and storage images.
func (id Intrinsic) UsesTexture() bool { return Sample <= id && id <= TypedCmpXchg }
