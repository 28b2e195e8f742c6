package metadata

import "github.com/genplay-dev/genplay/core/internal/ir"

// Module is all that is known of a module besides its code. It is the root of !IGCMetadata.
type Module struct {
	Foreign
	IsPrecise                           bool                     `md:"isPrecise"`
	CompileOptions                      CompileOptions           `md:"compOpt"`
	Functions                           Map[*ir.Value, Function] `md:"FuncMD"`
	Push                                Push                     `md:"pushInfo"`
	PixelShader                         PixelShader              `md:"psInfo"`
	ComputeShader                       ComputeShader            `md:"csInfo"`
	MeshShader                          MeshShader               `md:"msInfo"`
	TaskShader                          TaskShader               `md:"taskInfo"`
	NBarrierCnt                         uint32
	RayTracing                          RayTracing `md:"rtInfo"`
	CurUniqueIndirectIdx                uint32
	InlineDynTextures                   Map[uint32, [8]uint32] `md:"inlineDynTextures"`
	InlineResInfoData                   []SurfaceShape         `md:"inlineResInfoData"`
	ImmConstant                         ImmediateConstants     `md:"immConstant"`
	StringConstants                     Set[*ir.Value]         `md:"stringConstants"`
	InlineBuffers                       [NumBuffers]Buffer     `md:"inlineBuffers"`
	GlobalPointerProgramBinaryInfos     []PointerPatch
	ConstantPointerProgramBinaryInfos   []PointerPatch
	GlobalBufferAddressRelocInfo        []Relocation
	ConstantBufferAddressRelocInfo      []Relocation
	ForceLscCacheList                   Map[uint32, uint32] `md:"forceLscCacheList"`
	SrvMap                              []ResourceView
	RasterizerOrderedByteAddressBuffer  []uint32
	RasterizerOrderedViews              Set[uint32]
	MinNOSPushConstantSize              uint32
	InlineProgramScopeOffsets           Map[*ir.Value, uint64] `md:"inlineProgramScopeOffsets"`
	ShaderData                          Replication            `md:"shaderData"`
	URBInfo                             URBLayout
	UseBindlessImage                    bool
	UseBindlessImageWithSamplerTracking bool
	EnableRangeReduce                   bool   `md:"enableRangeReduce"`
	AllowMatchMadOptimizationforVS      bool   `md:"allowMatchMadOptimizationforVS"`
	DisableMatchMadOptimizationForCS    bool   `md:"disableMatchMadOptimizationForCS"`
	DisableMemOptforNegativeOffsetLoads bool   `md:"disableMemOptforNegativeOffsetLoads"`
	EnableThreeWayLoadSpiltOpt          bool   `md:"enableThreeWayLoadSpiltOpt"`
	StatefulResourcesNotAliased         bool   `md:"statefulResourcesNotAliased"`
	DisableMixMode                      bool   `md:"disableMixMode"`
	GenericAccessesResolved             bool   `md:"genericAccessesResolved"`
	DisableSeparateSpillPvtScratchSpace bool   `md:"disableSeparateSpillPvtScratchSpace"`
	EnableSeparateSpillPvtScratchSpace  bool   `md:"enableSeparateSpillPvtScratchSpace"`
	DisableSeparateScratchWA            bool   `md:"disableSeparateScratchWA"`
	EnableRemoveUnusedTGMFence          bool   `md:"enableRemoveUnusedTGMFence"`
	PrivateMemoryPerWI                  uint32 `md:"privateMemoryPerWI"`
	PrivateMemoryPerFG                  Map[*ir.Value, uint32]
	OptsToDisable                       Set[string]  `md:"m_OptsToDisable"`
	Capabilities                        Capabilities `md:"capabilities"`
	Extensions                          Extensions   `md:"extensions"`
	ShaderResourceViewMcsMask           [2]uint64    `md:"m_ShaderResourceViewMcsMask"`
	ComputedDepthMode                   uint32       `md:"computedDepthMode"`
	IsHDCFastClearShader                bool         `md:"isHDCFastClearShader"`
	ArgRegisterReservations             []uint32     `md:"argRegisterReservations"`
	SIMD16SpillThreshold                uint8        `md:"SIMD16_SpillThreshold"`
	SIMD32SpillThreshold                uint8        `md:"SIMD32_SpillThreshold"`
	CacheControlOption                  CacheControl `md:"m_CacheControlOption"`
	ModuleUsesBindless                  bool
	PredicationMap                      Map[*ir.Value, *ir.Value] `md:"predicationMap"`
	LifeTimeStartMap                    Map[*ir.Value, *ir.Value] `md:"lifeTimeStartMap"`
	HitGroups                           []HitGroup
}

// Buffer is the contents of one program-scope buffer.
type Buffer struct {
	Foreign
	Alignment int32   `md:"alignment"`
	AllocSize uint64  `md:"allocSize"`
	Data      []uint8 `md:"Buffer"`
}

// PointerPatch is a pointer in a buffer, to which the loader adds the base of a buffer.
type PointerPatch struct {
	Foreign
	PointerBufferIndex  int32
	PointerOffset       int32
	PointeeAddressSpace int32
	PointeeBufferIndex  int32
}

// Relocation is a pointer in a buffer, to which the loader adds the address of a symbol.
type Relocation struct {
	Foreign
	BufferOffset uint32
	PointerSize  uint32
	Symbol       string
}

// CacheControl overrides the caching of load/store messages.
type CacheControl struct {
	Foreign
	LscLoadCacheControlOverride  uint8
	LscStoreCacheControlOverride uint8
	TgmLoadCacheControlOverride  uint8
	TgmStoreCacheControlOverride uint8
}

// Capabilities lists the SPIR-V capabilities that change code generation.
type Capabilities struct {
	Foreign
	GlobalVariableDecorationsINTEL bool `md:"globalVariableDecorationsINTEL"`
}

// Extensions lists the SPIR-V extensions that change code generation.
type Extensions struct {
	Foreign
	SpvINTELBindlessImages bool `md:"spvINTELBindlessImages"`
}

// The places of the buffers in Module.InlineBuffers.
const (
	ConstantBuffer = iota
	StringBuffer
	GlobalBuffer
	NumBuffers
)
