package metadata

import (
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Function is what is known of one function.
type Function struct {
	Foreign
	LocalOffsets              []LocalOffset    `md:"localOffsets"`
	WorkGroupWalkOrder        WalkOrder        `md:"workGroupWalkOrder"`
	FuncArgs                  []BufferLocation `md:"funcArgs"`
	FunctionType              FunctionType     `md:"functionType" default:"KernelFunction"`
	RayTracing                RayShader        `md:"rtInfo"`
	Resources                 Resources        `md:"resAllocMD"`
	MaxByteOffsets            []uint32         `md:"maxByteOffsets"`
	IsInitializer             bool
	IsFinalizer               bool
	CompiledSubGroupsNumber   uint32
	HasInlineVmeSamplers      bool   `md:"hasInlineVmeSamplers"`
	LocalSize                 int32  `md:"localSize"`
	LocalIDPresent            bool   `md:"localIDPresent"`
	GroupIDPresent            bool   `md:"groupIDPresent"`
	PrivateMemoryPerWI        int32  `md:"privateMemoryPerWI"`
	PrevFPOffset              uint32 `md:"prevFPOffset"`
	GlobalIDPresent           bool   `md:"globalIDPresent"`
	HasSyncRTCalls            bool   `md:"hasSyncRTCalls"`
	HasNonKernelArgLoad       bool   `md:"hasNonKernelArgLoad"`
	HasNonKernelArgStore      bool   `md:"hasNonKernelArgStore"`
	HasNonKernelArgAtomic     bool   `md:"hasNonKernelArgAtomic"`
	UserAnnotations           []string
	OpenCLArgAddressSpaces    []int32     `md:"m_OpenCLArgAddressSpaces"`
	OpenCLArgAccessQualifiers []string    `md:"m_OpenCLArgAccessQualifiers"`
	OpenCLArgTypes            []string    `md:"m_OpenCLArgTypes"`
	OpenCLArgBaseTypes        []string    `md:"m_OpenCLArgBaseTypes"`
	OpenCLArgTypeQualifiers   []string    `md:"m_OpenCLArgTypeQualifiers"`
	OpenCLArgNames            []string    `md:"m_OpenCLArgNames"`
	OpenCLArgScalarAsPointers Set[int32]  `md:"m_OpenCLArgScalarAsPointers"`
	OptsToDisablePerFunc      Set[string] `md:"m_OptsToDisablePerFunc"`
}

// LocalOffset is a variable's place in shared local memory.
type LocalOffset struct {
	Foreign
	Offset   int32     `md:"m_Offset"`
	Variable *ir.Value `md:"m_Var"`
}

// WalkOrder is the order in which the dimensions of a work-group are dispatched.
type WalkOrder struct {
	Foreign
	Dim0 int32 `md:"dim0"`
	Dim1 int32 `md:"dim1"`
	Dim2 int32 `md:"dim2"`
}

// BufferLocation is the binding that a front end asks for an argument.
type BufferLocation struct {
	Foreign
	BufferLocationIndex int32 `md:"bufferLocationIndex" default:"-1"`
	BufferLocationCount int32 `md:"bufferLocationCount" default:"-1"`
	IsEmulationArg      bool  `md:"isEmulationArg"`
}

// Resources is a kernel's share of the binding and sampler tables.
type Resources struct {
	Foreign
	UavsNumType     int32           `md:"uavsNumType"`
	SrvsNumType     int32           `md:"srvsNumType"`
	SamplersNumType int32           `md:"samplersNumType"`
	Args            []ArgResource   `md:"argAllocMDList"`
	InlineSamplers  []InlineSampler `md:"inlineSamplersMD"`
}

// ArgResource is the table entry of one argument.
type ArgResource struct {
	Foreign
	Type          int32 `md:"type" default:"-1"`
	ExtensionType int32 `md:"extensionType" default:"-1"`
	IndexType     int32 `md:"indexType" default:"-1"`
}

// InlineSampler is a sampler that the source defines.
type InlineSampler struct {
	Foreign
	Value            int32 `md:"m_Value"`
	AddressMode      int32 `md:"addressMode"`
	Index            int32 `md:"index"`
	TCXAddressMode   int32
	TCYAddressMode   int32
	TCZAddressMode   int32
	MagFilterType    int32
	MinFilterType    int32
	MipFilterType    int32
	CompareFunc      int32
	NormalizedCoords int32
	BorderColorR     float32
	BorderColorG     float32
	BorderColorB     float32
	BorderColorA     float32
}

// FunctionType says how a function is entered.
type FunctionType string

// The types of function.
const (
	KernelFunction FunctionType = "KernelFunction"
	CallableShader FunctionType = "CallableShader"
	UserFunction   FunctionType = "UserFunction"
)

// The values of ArgResource.Type that a kernel can have.
const (
	otherResource    = 0
	writableResource = 1
	readOnlyResource = 2
	samplerResource  = 3
)

// AnnotatedThreads is the number of threads for each execution unit that the annotation
// "num-thread-per-eu" asks for: 0 for "auto", and -1 if there is no such annotation.
func (f *Function) AnnotatedThreads() int {
	for _, annotation := range f.UserAnnotations {
		if _, text, ok := strings.Cut(annotation, "num-thread-per-eu"); ok {
			text = strings.TrimSpace(text)
			if count, err := strconv.ParseUint(text, 10, 31); err == nil || text == "auto" {
				return int(count)
			}
		}
	}
	return -1
}
