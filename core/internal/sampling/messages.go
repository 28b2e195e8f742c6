package sampling

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// A message to the sampler has a dword of each parameter for each channel. Parameters may be left off the end, and
// then count as zeros. The sources are brw_sampler.c in Mesa, and VISASampler3DSubOpCode in IGC.

// Op is an operation of the sampler.
type Op uint8

// The operations, by their hardware numbers.
const (
	OpSample               Op = 0
	OpSampleBias           Op = 1
	OpSampleLevel          Op = 2
	OpCompare              Op = 3
	OpSampleGradients      Op = 4
	OpCompareBias          Op = 5
	OpCompareLevel         Op = 6
	OpLoad                 Op = 7
	OpGather               Op = 8
	OpLevel                Op = 9
	OpSize                 Op = 10
	OpSampleCount          Op = 11
	OpGatherCompare        Op = 16
	OpGatherOffsets        Op = 17
	OpGatherCompareOffsets Op = 18
	OpCompareGradients     Op = 20
	OpSampleZero           Op = 24
	OpCompareZero          Op = 25
	OpLoadZero             Op = 26
	OpLoadSample           Op = 28
	OpLoadControl          Op = 29
	OpGatherAtLevel        Op = 45
	OpGatherCompareAtLevel Op = 55
	// NumOps is how many a descriptor can name.
	NumOps = 64
)

// MaxRegisters bounds a message, its header included.
const MaxRegisters = 11

// The widths of the fields that are packed into a float's lowest bits.
const (
	CubeIndexBits    = 9
	GatherOffsetBits = 6
	LayerBits        = 12
)

// Message describes an operation. Its Action is zero if the GPU has no such operation, or none that is known here.
type Message struct {
	// Name says in a few words what it does.
	Name   string
	Action Action
	Params []Param
}

type params = []Param

// messages has each operation as the first GPU with it takes it.
var messages = [NumOps]Message{
	OpSample:      {"sample", SampleImplicit, params{U, V, R, CubeIndex, MinLevel}},
	OpSampleBias:  {"sample with a bias", SampleImplicit, params{Bias, U, V, R, CubeIndex, MinLevel}},
	OpSampleLevel: {"sample at a level", SampleExplicit, params{Level, U, V, R, CubeIndex}},
	OpSampleZero:  {"sample level 0", SampleExplicit, params{U, V, R, CubeIndex}},
	OpSampleGradients: {
		"sample with gradients", SampleGradients, params{U, DUDX, DUDY, V, DVDX, DVDY, R, DRDX, DRDY, CubeIndex, MinLevel},
	},
	OpCompare:      {"compare depths", SampleImplicit, params{Reference, U, V, R, CubeIndex, MinLevel}},
	OpCompareBias:  {"compare depths with a bias", SampleImplicit, params{Reference, Bias, U, V, R, CubeIndex}},
	OpCompareLevel: {"compare depths at a level", SampleExplicit, params{Reference, Level, U, V, R, CubeIndex}},
	OpCompareZero:  {"compare depths at level 0", SampleExplicit, params{Reference, U, V, R, CubeIndex}},
	OpCompareGradients: {
		"compare depths with gradients", SampleGradients,
		params{Reference, U, DUDX, DUDY, V, DVDX, DVDY, R, DRDX, DRDY, CubeIndex},
	},
	OpGather:               {"gather", Gather, params{U, V, R, CubeIndex}},
	OpGatherCompare:        {"gather and compare", Gather, params{Reference, U, V, R, CubeIndex}},
	OpGatherOffsets:        {"gather with offsets", Gather, params{U, V, OffsetU, OffsetV, R}},
	OpGatherCompareOffsets: {"gather and compare with offsets", Gather, params{Reference, U, V, OffsetU, OffsetV, R}},
	OpGatherAtLevel:        {"gather at a level with offsets", Gather, params{LevelAndOffsets, U, V, R}},
	OpGatherCompareAtLevel: {"gather and compare at a level with offsets", Gather, params{Reference, LevelAndOffsets, U, V, R}},
	OpLoad:                 {"load pixel at a level", Fetch, params{U, V, Level, R}},
	OpLoadZero:             {"load pixel", Fetch, params{U, V, R}},
	OpLoadControl:          {"load multisample control", FetchControl, params{U, V, R, Level}},
	OpLoadSample:           {"load sample", FetchSample, params{SampleIndex, ControlLow, ControlHigh, U, V, R, Level}},
	OpLevel:                {"level of detail", QueryLevel, params{U, V, R, CubeIndex}},
	OpSize:                 {"image size", QuerySize, params{Level}},
	OpSampleCount:          {"sample info", QuerySamples, nil},
}

// The parameters that later GPUs take in place of those.
var (
	flatGradients    = params{U, DUDX, DUDY, V, DVDX, DVDY, R, MinLevel}
	packedGradients  = params{Reference, U, DUDX, DUDY, V, DVDX, DVDY, MinLevelAndLayer}
	sampleInWords    = params{SampleIndex, Control0, Control1, Control2, Control3, U, V, R, Level}
	packedSampleBias = params{Bias, U, V, R, MinLevel}
)

// String says in a few words what the operation does, or is empty if it is not known.
func (op Op) String() string { return messages[op%NumOps].Name }

// Action is what the operation does on the GPUs that have it.
func (op Op) Action() Action { return messages[op%NumOps].Action }

// On describes the operation as a GPU takes it.
func (op Op) On(t *target.Target) Message {
	m := messages[op%NumOps]
	switch {
	case op == OpSampleGradients && !t.HasVolumeGradients:
		m.Params = flatGradients
	case op == OpCompareGradients && t.PacksArrayIndex:
		m.Params = packedGradients
	case op == OpSampleBias && t.PacksArrayIndex:
		m.Params = packedSampleBias
	case (op == OpSampleLevel || op == OpCompareBias || op == OpCompareLevel) && t.PacksArrayIndex:
		m.Params = m.Params[:len(m.Params)-1]
	case op == OpLoadSample && t.LoadsSamplesByWords:
		m.Params = sampleInWords
	case (op == OpGatherOffsets || op == OpGatherCompareOffsets) && !t.HasGatherOffsets,
		(op == OpGatherAtLevel || op == OpGatherCompareAtLevel) && !t.PacksArrayIndex:
		return Message{}
	}
	return m
}

// TakesWords reports whether the operation's parameters must be of 16 bits.
func (op Op) TakesWords(t *target.Target) bool {
	return t.LoadsSamplesByWords && (op == OpLoadSample || op == OpLoadControl)
}

// Has reports whether the message has a place for a parameter.
func (m Message) Has(p Param) bool { return slices.Contains(m.Params, p) }

// MaxLanes is the most channels that one message with so many parameters can serve.
// Source: get_sampler_lowered_simd_width in Mesa.
func (op Op) MaxLanes(t *target.Target, parameters int) int {
	if op.Action() == SampleGradients || 2*parameters > MaxRegisters && !op.TakesWords(t) {
		return t.NativeWidth()
	}
	return 2 * t.NativeWidth()
}
