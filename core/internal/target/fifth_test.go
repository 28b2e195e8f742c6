package target_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
	"github.com/genplay-dev/genplay/core/internal/zebin"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// fifth mixes its features as no real GPU does. It has dg2's encoding and messages, but pvc's doubles and bytes,
// tgllp's barriers, skl's gotos, and no matrix unit. So code that asks one feature about another gets it wrong.
var fifth = &target.Target{
	Name: "fifth", Title: "A made-up GPU", Products: "None",
	Platform: "12p71", Device: "none", ProductFamily: 9999, CoreFamily: 0xFFF, Version: "",
	Encoding: target.XeHPG,

	Registers: target.Registers{
		GRFBytes:          32,
		GRFCount:          128,
		FlagRegisters:     2,
		HasScalarRegister: false,
		Banks:             target.Banks{Run: 2, Bundles: 8},
		Modes: []target.RegisterMode{
			{GRFCount: 128, Threads: 8, Accumulators: 4, Tokens: 16},
		},
	},
	Arithmetic: target.Arithmetic{
		HasInt64:            false,
		HasInt64Add:         true,
		HasDouble:           true,
		HasBFloat:           true,
		HasTF32:             false,
		HasDwordMultiply:    false,
		HasQwordProduct:     false,
		HasIntegerDivide:    true,
		HasFloatDivide:      false,
		HasMathMacros:       true,
		HasRotate:           true,
		HasTernaryIntegers:  false,
		HasPlane:            false,
		HasByteDot:          true,
		HasMatrixUnit:       false,
		HasNarrowMatrixSums: false,
		HasAccWrEn:          true,
		MachIsAlwaysHigh:    false,
	},
	Operands: target.Operands{
		HasAlign16:               false,
		HasByteSecondSource:      false,
		HasARFSecondSource:       true,
		HasByteALU:               false,
		WritesAnyByteOfDword:     true,
		HasDwordMulModifiers:     false,
		HasLzdModifiers:          true,
		ConvertsScalarBytes:      false,
		AddConvertsToFloat:       false,
		HasMixedFloatMode:        false,
		HasIndirectMixedFloat:    true,
		HasWideHalfToFloat:       true,
		HasWideFloatToHalf:       true,
		AlignsChannels:           true,
		AlignsSubDwords:          true,
		RestrictsSubDwordRegions: false,
		HasFloatRowAddresses:     false,
		HasVectorFloats:          true,
		RestrictsQwordOperands:   false,
		AlignsFullMatrices:       false,
		CanOverlapHalves:         false,
		CompactsPlainStride:      true,
	},
	Control: target.Control{
		HasFusedEUs:           false,
		GotoJumpsOnFalse:      true,
		JmpiCountsFromNext:    false,
		HasGroupPredicates:    true,
		HasScoreboard:         true,
		HasSeveralPipes:       true,
		HasMathPipe:           false,
		DoublesTakeTokens:     false,
		PairsInferPipe:        true,
		WaitingSendsNeedToken: false,
		ByteWritesMerge:       true,
	},
	Messages: target.Messages{
		UnitInExDesc:         false,
		LengthInExDesc:       false,
		RestrictsTopReply:    false,
		EndsThreadAtGateway:  false,
		EndsThreadFromTop:    true,
		HasDataPort:          true,
		HasLSC:               true,
		HasAddressOffsets:    false,
		ZeroExtendsLoads:     false,
		HasLocalBlocks:       true,
		Has2DBlocks:          false,
		HasLocalCmpXchg64:    false,
		OrdersLocalMemory:    false,
		OffersImages:         true,
		HasSampleZero:        false,
		ImageFenceFlush:      0,
		BarrierCountsThreads: false,
		BarrierIDMask:        0x7F000000,
		HasNamedBarriers:     false,
		BarrierSkipsEnded:    false,
	},
	Dispatch: target.Dispatch{
		Widths:             []int{8, 16, 32},
		GroupItems:         1024,
		GroupThreads:       128,
		LocalBytes:         64 << 10,
		ScratchBytes:       256 << 10,
		HasScratchSurface:  true,
		LoadsOwnPayload:    true,
		LoadsPayloadByLSC:  true,
		GeneratesLocalIDs:  false,
		CanSkipPreemption:  true,
		ThreadIDMask:       0,
		SubsliceBit:        7,
		HasLogicalSubslice: false,
	},
	Graphics: target.Graphics{
		HasGraphicsPipeline:    true,
		PushRegisters:          31,
		AddressesURB:           false,
		HasURBFence:            false,
		HasSinglePatch:         true,
		PrefersMultiPatch:      false,
		HullInstance:           target.BitField{Shift: 4, Width: 6},
		HullBarrier:            target.BitField{Shift: 16, Width: 4},
		HullCountShift:         8,
		RepeatsPixelHeader:     false,
		FacingBit:              15,
		Planes:                 target.PlaneLayout{Dwords: 4, P: 0, Q: 1, C: 3},
		HasTargetExDesc:        false,
		TargetExDescListsParts: false,
		SamplerPointerHasFlags: false,
		PacksArrayIndex:        false,
		HasVolumeGradients:     true,
		HasGatherOffsets:       true,
		LoadsSamplesByWords:    false,
		ReadsNormalizedImages:  true,
	},

	XeCore: target.XeCore{EUs: 16, LocalBytes: 128 << 10, HasFineLocalSizes: false, Barriers: 128, PortBytes: 128},

	Workarounds: target.SetOf(target.NopAfterEOT, target.InitializeAddresses, target.WaitAtAddressWrite),
	Extensions:  []target.Extensions{target.CommonExtensions, target.DoubleExtensions},
}

const gallery = "../../../web/examples"

type example struct {
	Name, Language string
	Launch         json.RawMessage
}

// The one row is all that the compiler, the binary's reader and the simulator are told of this GPU.
func TestANewRowCompilesAndRunsTheGallery(t *testing.T) {
	known := target.All
	target.All = append(slices.Clip(known), fifth)
	t.Cleanup(func() { target.All = known })

	var examples []example
	err := json.Unmarshal(must(os.ReadFile(filepath.Join(gallery, "gallery.json"))), &examples)
	if err != nil {
		t.Fatal(err)
	}
	examples = slices.DeleteFunc(examples, func(e example) bool { return e.Language != "" })
	if len(examples) == 0 {
		t.Fatal("the gallery has no IR")
	}
	for _, e := range examples {
		t.Run(e.Name, func(t *testing.T) {
			want := e.run(t, target.Default.Name)
			if got := e.run(t, fifth.Name); !reflect.DeepEqual(got, want) {
				t.Errorf("the results differ from those of %s", target.Default.Name)
			}
		})
	}
}

func (e example) build(t *testing.T, gpu string) *program.Program {
	t.Helper()
	source := must(os.ReadFile(filepath.Join(gallery, e.Name+".ll")))
	_, p := pipelinetest.MustBuild(t, string(source), must(pipeline.Request{Target: gpu}.Options()))
	return p
}

// run returns what the example leaves in its buffers, or what it draws.
func (e example) run(t *testing.T, gpu string) any {
	t.Helper()
	p := e.build(t, gpu)
	l := e.launchFor(t, p.Kernels[0])
	if l.Draw != nil {
		outcome, err := sim.RunDraw(p, l, sim.Options{Errata: true})
		if err != nil {
			t.Fatalf("%s: %v", gpu, err)
		}
		return []any{outcome.Result, outcome.Buffers}
	}
	outcome, err := pipelinetest.Simulate(must(reader.Read(zebin.Write(p))), l)
	if err != nil {
		t.Fatalf("%s: %v", gpu, err)
	}
	return []any{outcome.Args, outcome.Stdout}
}

// launchFor is the gallery's draw for a shader, and for a kernel the launch that the page would propose.
func (e example) launchFor(t *testing.T, k *program.Kernel) *launch.Launch {
	t.Helper()
	if k.Stage != nil {
		return must(launch.Parse(e.Launch))
	}
	proposal, _ := form.Propose(k, form.Usage{OneThread: k.SIMD == 1})
	l, err := proposal.Launch()
	if err != nil {
		t.Fatal(err)
	}
	l.Kernel = k.Name
	return l
}

// Random programs reach far more of the finalizer than the gallery does.
func TestANewRowRunsRandomPrograms(t *testing.T) {
	for seed := range 6 {
		p := randprog.Generate(uint64(seed), randprog.Options{})
		options := pipeline.Options{Target: target.SKL, SIMD: fifth.Widths[seed%len(fifth.Widths)]}
		_, reference := pipelinetest.MustBuild(t, p.Source, options)
		want := must(pipelinetest.Simulate(reference, p.Launch))
		options.Target = fifth
		_, err := pipelinetest.Gives(p.Source, p.Launch, options, want.Result)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
