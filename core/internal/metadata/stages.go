package metadata

// ComputeShader is the settings of a compute shader.
type ComputeShader struct {
	Foreign
	MaxWorkGroupSize                 uint32 `md:"maxWorkGroupSize"`
	WaveSize                         uint32 `md:"waveSize"`
	ComputeShaderSecondCompile       []Recompilation
	ForcedSIMDSize                   uint8  `md:"forcedSIMDSize"`
	ForceTotalGRFNum                 uint32 `md:"forceTotalGRFNum"`
	VISAPreSchedRPThreshold          uint32
	VISAPreSchedCtrl                 uint32
	SetLoopUnrollThreshold           uint32
	ForceSpillCompression            bool          `md:"forceSpillCompression"`
	AllowLowerSimd                   bool          `md:"allowLowerSimd"`
	DisableSimd32Slicing             bool          `md:"disableSimd32Slicing"`
	DisableSplitOnSpill              bool          `md:"disableSplitOnSpill"`
	EnableNewSpillCostFunction       bool          `md:"enableNewSpillCostFunction"`
	ForceVISAPreSched                bool          `md:"forceVISAPreSched"`
	DisableLocalIDOrderOptimizations bool          `md:"disableLocalIdOrderOptimizations"`
	DisableDispatchAlongY            bool          `md:"disableDispatchAlongY"`
	NeededThreadIDLayout             *ThreadLayout `md:"neededThreadIdLayout"`
	ForceTileYWalk                   bool          `md:"forceTileYWalk"`
	AtomicBranch                     uint32        `md:"atomicBranch"`
	SpillCompression                 bool          `md:"spillCompression"`
	DisableEarlyOut                  bool          `md:"disableEarlyOut"`
	WalkOrderEnabled                 bool          `md:"walkOrderEnabled"`
	WalkOrderOverride                uint32        `md:"walkOrderOverride"`
	ResForHfPacking                  [][]uint32
}

// Recompilation holds the run-time values that a second compilation may assume.
type Recompilation struct {
	Foreign
	RuntimeValResWidthHeight     int32 `md:"runtimeVal_ResWidthHeight"`
	RuntimeValLoopCount          int32 `md:"runtimeVal_LoopCount"`
	RuntimeValConstantBufferSize int32 `md:"runtimeVal_ConstantBufferSize"`
	IsSecondCompile              bool  `md:"isSecondCompile"`
	IsRowMajor                   int32 `md:"isRowMajor"`
	NumChannelsUsed              int32 `md:"numChannelsUsed"`
}

// PixelShader is the settings of a pixel shader.
type PixelShader struct {
	Foreign
	BlendStateDisabledMask                 uint8
	SkipSrc0Alpha                          bool
	DualSourceBlendingDisabled             bool
	ForceEnableSimd32                      bool
	DisableSimd32WithDiscard               bool
	OutputDepth                            bool `md:"outputDepth"`
	OutputStencil                          bool `md:"outputStencil"`
	OutputMask                             bool `md:"outputMask"`
	BlendToFillEnabled                     bool `md:"blendToFillEnabled"`
	ForceEarlyZ                            bool `md:"forceEarlyZ"`
	HasVersionedLoop                       bool `md:"hasVersionedLoop"`
	ForceSingleSourceRTWAfterDualSourceRTW bool `md:"forceSingleSourceRTWAfterDualSourceRTW"`
	NumSamples                             uint8
	BlendOptimizationMode                  []int32 `md:"blendOptimizationMode"`
	ColorOutputMask                        []int32 `md:"colorOutputMask"`
	WaDisableVRS                           bool
}

// MeshShader is the output shape and the group size of a mesh shader.
type MeshShader struct {
	Foreign
	PrimitiveTopology           uint32 `default:"3"`
	MaxNumOfPrimitives          uint32
	MaxNumOfVertices            uint32
	MaxNumOfPerPrimitiveOutputs uint32
	MaxNumOfPerVertexOutputs    uint32
	WorkGroupSize               uint32
	WorkGroupMemorySizeInBytes  uint32
	IndexFormat                 uint32 `default:"6"`
	SubgroupSize                uint32
}

// TaskShader is the output count and the group size of a task shader.
type TaskShader struct {
	Foreign
	MaxNumOfOutputs            uint32
	WorkGroupSize              uint32
	WorkGroupMemorySizeInBytes uint32
	SubgroupSize               uint32
}

// URBLayout describes the vertex headers that stages pass on.
type URBLayout struct {
	Foreign
	Has64BVertexHeaderInput  bool `md:"has64BVertexHeaderInput"`
	Has64BVertexHeaderOutput bool `md:"has64BVertexHeaderOutput"`
	HasVertexHeader          bool `md:"hasVertexHeader" default:"true"`
}

// Replication counts the copies of a shader that run for each view.
type Replication struct {
	Foreign
	NumReplicas uint32 `md:"numReplicas"`
}

// SurfaceShape is the size of a texture that is known when compiling.
type SurfaceShape struct {
	Foreign
	TextureID         uint32 `md:"textureID"`
	SurfaceType       uint32 `default:"7"`
	WidthOrBufferSize uint32
	Height            uint32
	Depth             uint32
	SurfaceArray      uint32
	QWidth            uint32
	QHeight           uint32
	MipCount          uint32
}

// ImmediateConstants is the constant buffer that a shader carries with it.
type ImmediateConstants struct {
	Foreign
	Data     []uint8             `md:"data"`
	Sizes    Map[uint32, uint32] `md:"sizes"`
	ZeroIdxs Map[uint32, uint32] `md:"zeroIdxs"`
}

// ResourceView ties a read-only resource to its descriptor.
type ResourceView struct {
	Foreign
	ResourceRangeID         uint32 `md:"resourceRangeID"`
	IndexIntoRange          uint32 `md:"indexIntoRange"`
	HfCandidate             bool   `md:"hfCandidate"`
	RuntimeValue            uint32 `md:"runtimeValue"`
	PtrAddressSpace         uint32 `md:"ptrAddressSpace"`
	RootSigBufOffsetInBytes uint32 `md:"rootSigBufOffsetInBytes"`
	ResourceOffset          uint32 `md:"resourceOffset"`
}

// ThreadLayout is the order of local IDs within a thread: X, TileY or QuadTile.
type ThreadLayout string
