package metadata

import "github.com/genplay-dev/genplay/core/internal/ir"

// RayTracing is what all the ray-tracing shaders of a module share.
type RayTracing struct {
	Foreign
	RayQueryAllocSizeInBytes       uint32
	NumContinuations               uint32
	RTAsyncStackAddrspace          uint32 `default:"-1"`
	RTAsyncStackSurfaceStateOffset *uint32
	SWHotZoneAddrspace             uint32 `default:"-1"`
	SWHotZoneSurfaceStateOffset    *uint32
	SWStackAddrspace               uint32 `default:"-1"`
	SWStackSurfaceStateOffset      *uint32
	RTSyncStackAddrspace           uint32 `default:"-1"`
	RTSyncStackSurfaceStateOffset  *uint32
	DoSyncDispatchRays             bool        `md:"doSyncDispatchRays"`
	MemStyle                       MemoryStyle `default:"Xe"`
	GlobalDataStyle                MemoryStyle `default:"Xe"`
	UberTileDimensions             *[2]uint32  `md:"uberTileDimensions"`
	NumSyncRTStacks                uint32      `md:"numSyncRTStacks"`
}

// RayShader describes one ray-tracing shader.
type RayShader struct {
	Foreign
	CallableShaderType       RayShaderType `md:"callableShaderType" default:"NumberOfCallableShaderTypes"`
	IsContinuation           bool          `md:"isContinuation"`
	HasTraceRayPayload       bool          `md:"hasTraceRayPayload"`
	HasHitAttributes         bool          `md:"hasHitAttributes"`
	HasCallableData          bool          `md:"hasCallableData"`
	ShaderStackSize          uint32
	ShaderHash               uint64
	ShaderName               string
	ParentName               string
	SlotNum                  *uint32
	NOSSize                  uint32
	GlobalRootSignatureSize  uint32 `md:"globalRootSignatureSize"`
	Entries                  []FrameEntry
	SpillUnions              []SpillSet
	CustomHitAttrSizeInBytes uint32
	Types                    FrameTypes
	Aliases                  []string
	NumSyncRTStacks          uint32 `md:"numSyncRTStacks"`
	NumCoherenceHintBits     uint32
}

// FrameEntry is one value in a ray-tracing shader's stack frame.
type FrameEntry struct {
	Foreign
	Name      string
	TypeRepr  string
	EntryType FrameEntryKind `default:"ENTRY_UNKNOWN"`
	Size      uint32
	Offset    uint32
}

// SpillSet is what one continuation reloads from the frame.
type SpillSet struct {
	Foreign
	ContinuationName string
	Entries          []FrameEntry
}

// FrameTypes holds the types of stack frames, each as an undef of it.
type FrameTypes struct {
	Foreign
	FullFrameTys []*ir.Value
}

// HitGroup is the shaders that serve one kind of geometry. Its fields are carried as written.
type HitGroup struct{ Foreign }

// MemoryStyle names the GPU generation whose layout the ray-tracing structures have.
type MemoryStyle string

// FrameEntryKind says why a value is in the frame, as ENTRY_ARGUMENT and ENTRY_SPILL do.
type FrameEntryKind string

// RayShaderType is a stage of the ray-tracing pipeline.
type RayShaderType string

// The stages that the queries tell apart.
const (
	RayGen           RayShaderType = "RayGen"
	CallStackHandler RayShaderType = "CallStackHandler"
)

// IsContinuation reports whether f is the part of a shader that resumes after tracing a ray.
func (f *Function) IsContinuation() bool { return f.RayTracing.IsContinuation }

// IsCallStackHandler reports whether f is the shader that resumes others.
func (f *Function) IsCallStackHandler() bool {
	return f.RayTracing.CallableShaderType == CallStackHandler
}

// IsBindless reports whether the ray-tracing shader f is started by the bindless thread
// dispatcher. Only the entry of a ray-generation shader is started as a compute thread.
func (f *Function) IsBindless() bool {
	return f.RayTracing.CallableShaderType != RayGen || f.IsContinuation()
}
