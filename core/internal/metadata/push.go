package metadata

// Push says which constants arrive in a thread's payload rather than by loads.
type Push struct {
	Foreign
	PushableAddresses             []PushAddress  `md:"pushableAddresses"`
	BindlessPushInfo              []uint32       `md:"bindlessPushInfo"`
	DynamicBufferInfo             DynamicBuffers `md:"dynamicBufferInfo"`
	MaxNumberOfPushedBuffers      uint32
	InlineConstantBufferSlot      uint32                      `md:"inlineConstantBufferSlot" default:"-1"`
	InlineConstantBufferOffset    uint32                      `md:"inlineConstantBufferOffset" default:"-1"`
	InlineConstantBufferGRFOffset uint32                      `md:"inlineConstantBufferGRFOffset" default:"-1"`
	Constants                     Map[ConstantAddress, int32] `md:"constants"`
	Inputs                        Map[uint32, Input]          `md:"inputs"`
	ConstantReg                   Map[uint32, int32]          `md:"constantReg"`
	SimplePushInfoArr             [4]PushRange                `md:"simplePushInfoArr"`
	SimplePushBufferUsed          uint32                      `md:"simplePushBufferUsed"`
	PushAnalysisWIInfos           []ArgDependency             `md:"pushAnalysisWIInfos"`
	InlineRTGlobalPtrOffset       uint32                      `md:"inlineRTGlobalPtrOffset"`
	RtSyncSurfPtrOffset           uint32                      `md:"rtSyncSurfPtrOffset"`
}

// PushRange is one pushed range of a constant buffer.
type PushRange struct {
	Foreign
	CbIdx                    uint32             `md:"cbIdx"`
	PushableAddressGrfOffset int32              `md:"pushableAddressGrfOffset" default:"-1"`
	PushableOffsetGrfOffset  int32              `md:"pushableOffsetGrfOffset" default:"-1"`
	Offset                   uint32             `md:"offset"`
	Size                     uint32             `md:"size"`
	IsStateless              bool               `md:"isStateless"`
	IsBindless               bool               `md:"isBindless"`
	SimplePushLoads          Map[uint32, int32] `md:"simplePushLoads"`
}

// PushAddress locates a pointer whose memory may be pushed.
type PushAddress struct {
	Foreign
	AddressOffset uint32 `md:"addressOffset"`
	IsStatic      bool   `md:"isStatic"`
}

// DynamicBuffers locates the run-time offsets of dynamic buffers.
type DynamicBuffers struct {
	Foreign
	FirstIndex    uint32 `md:"firstIndex"`
	NumOffsets    uint32 `md:"numOffsets"`
	ForceDisabled bool   `md:"forceDisabled"`
}

// ConstantAddress names one element of a constant buffer.
type ConstantAddress struct {
	Foreign
	BufID uint32 `md:"bufId"`
	EltID uint32 `md:"eltId"`
	Size  uint32 `md:"size"`
}

// Input is an interpolated input.
type Input struct {
	Foreign
	Index             uint32 `md:"index"`
	ArgIndex          int32  `md:"argIndex"`
	InterpolationMode int32  `md:"interpolationMode"`
}

// ArgDependency says how a pushed argument varies between channels.
type ArgDependency struct {
	Foreign
	ArgDependency int32 `md:"argDependency"`
}
