package metadata_test

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/outline"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
)

// These have something for each option to change.
const (
	sensitiveKernel = `@unused = addrspace(1) global i32 7
define spir_kernel void @k(ptr addrspace(1) %p, float %x, float %y) {
  %slot = alloca float
  store float %x, ptr %slot
  %kept = load float, ptr %slot
  %product = fmul float %kept, %y
  %sum = fadd float %product, %x
  %same = fadd float %sum, 0.0
  %zero = fmul nsz float %same, 0.0
  %quotient = fdiv float %same, %y
  %all = fsub float %quotient, %zero
  %n = fptosi float %all to i32
  store i32 %n, ptr addrspace(1) %p
  ret void
}`
	sensitivePixel = `define void @s() "genplay-stage"="pixel" {
  %a = load float, ptr addrspace(65536) inttoptr (i32 36 to ptr addrspace(65536))
  %b = load float, ptr addrspace(65537) inttoptr (i32 8 to ptr addrspace(65537))
  %u = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 4, i32 2)
  %out = fcmp olt float %u, %a
  call void @llvm.genx.GenISA.discard(i1 %out)
  call void @llvm.genx.GenISA.OUTPUT.f32(float %u, float %a, float %b, float %b, i32 0, i32 0, i32 15)
  call void @llvm.genx.GenISA.OUTPUT.f32(float %b, float %u, float %a, float %u, i32 0, i32 1, i32 15)
  ret void
}`
	sensitiveCompute = `@ThreadGroupSize_X = global i32 64
@ThreadGroupSize_Y = global i32 1
@ThreadGroupSize_Z = global i32 1
define void @s() "genplay-stage"="compute" {
  %id = call float @llvm.genx.GenISA.DCL.SystemValue.f32(i32 17)
  store float %id, ptr addrspace(131072) null
  ret void
}`
)

// A witness shows that a field has an effect: with it, source compiles to something else, or is refused.
type witness struct {
	source, value string
	// context has other fields of !IGCMetadata that both compilations get.
	context string
}

const yes, flush = "i1 true", `!"FLOAT_DENORM_FLUSH_TO_ZERO"`

var witnesses = map[string]witness{
	"compOpt.DenormsAreZero":                             {source: sensitiveKernel, value: yes},
	"compOpt.CorrectlyRoundedDivSqrt":                    {source: sensitiveKernel, value: yes},
	"compOpt.OptDisable":                                 {source: sensitiveKernel, value: yes},
	"compOpt.MadEnable":                                  {source: sensitiveKernel, value: yes},
	"compOpt.NoSignedZeros":                              {source: sensitiveKernel, value: yes},
	"compOpt.NoNaNs":                                     {source: sensitiveKernel, value: yes},
	"compOpt.FiniteMathOnly":                             {source: sensitiveKernel, value: yes},
	"compOpt.UnsafeMathOptimizations":                    {source: sensitiveKernel, value: yes},
	"compOpt.FastRelaxedMath":                            {source: sensitiveKernel, value: yes},
	"compOpt.FloatDenormMode16":                          {source: sensitiveKernel, value: flush},
	"compOpt.FloatDenormMode32":                          {source: sensitiveKernel, value: flush},
	"compOpt.FloatDenormMode64":                          {source: sensitiveKernel, value: flush},
	"compOpt.FloatRoundingMode":                          {source: sensitiveKernel, value: "i32 1"},
	"compOpt.FloatCvtIntRoundingMode":                    {source: sensitiveKernel, value: "i32 1"},
	"compOpt.GreaterThan4GBBufferRequired":               {source: sensitiveKernel, value: yes},
	"compOpt.EnableTakeGlobalAddress":                    {source: sensitiveKernel, value: yes},
	"compOpt.PushConstantsEnable":                        {source: sensitivePixel, value: "i1 false"},
	"compOpt.ForcePushConstantMode":                      {source: sensitivePixel, value: "i32 3"},
	"compOpt.DisableEUFusion":                            {source: sensitiveKernel, value: yes},
	"compOpt.SubgroupIndependentForwardProgressRequired": {source: sensitiveKernel, value: "i1 false"},

	"csInfo.forceTotalGRFNum":       {source: sensitiveKernel, value: "i32 256"},
	"csInfo.waveSize":               {source: sensitiveCompute, value: "i32 8"},
	"csInfo.forcedSIMDSize":         {source: sensitiveCompute, value: "i8 8"},
	"psInfo.BlendStateDisabledMask": {source: sensitivePixel, value: "i8 3"},
	"psInfo.SkipSrc0Alpha":          {source: sensitivePixel, value: yes},
	"psInfo.ForceEnableSimd32": {source: sensitivePixel, value: yes,
		context: `!{!"psInfo", !{!"DisableSimd32WithDiscard", i1 true}}`},
	"psInfo.DisableSimd32WithDiscard": {source: sensitivePixel, value: yes},
	"psInfo.forceEarlyZ":              {source: sensitivePixel, value: yes},
	"psInfo.NumSamples":               {source: sensitivePixel, value: "i8 4"},
	"pushInfo.pushableAddresses":      {source: sensitivePixel, value: `!{!"pushableAddressesVec[0]"}`},
	"pushInfo.bindlessPushInfo":       {source: sensitivePixel, value: `!{!"bindlessPushInfoVec[0]", i32 0}`},
	"pushInfo.MaxNumberOfPushedBuffers": {source: sensitivePixel, value: "i32 1",
		context: `!{!"compOpt", !{!"ForcePushConstantMode", i32 1}}`},
	"pushInfo.inlineConstantBufferSlot": {source: sensitivePixel, value: "i32 1"},
	"MinNOSPushConstantSize":            {source: sensitivePixel, value: "i32 16"},
	"shaderData":                        {source: sensitivePixel, value: `!{!"numReplicas", i32 2}`},
	"RasterizerOrderedViews":            {source: sensitivePixel, value: `!{!"RasterizerOrderedViewsSet[0]", i32 0}`},
	"RasterizerOrderedByteAddressBuffer": {source: sensitivePixel,
		value: `!{!"RasterizerOrderedByteAddressBufferVec[0]", i32 0}`},
}

// results are the fields in which the compiler reports, rather than is asked.
var results = strings.Fields(`kernels FuncMD stringConstants inlineBuffers inlineProgramScopeOffsets privateMemoryPerWI
	GlobalPointerProgramBinaryInfos ConstantPointerProgramBinaryInfos GlobalBufferAddressRelocInfo ConstantBufferAddressRelocInfo
	compOpt.HasBufferOffsetArg csInfo.maxWorkGroupSize
	psInfo.outputDepth psInfo.outputStencil psInfo.outputMask psInfo.colorOutputMask
	pushInfo.constants pushInfo.inputs pushInfo.constantReg pushInfo.simplePushInfoArr pushInfo.simplePushBufferUsed
	pushInfo.pushAnalysisWIInfos`)

// node is the part of !IGCMetadata that gives the field at a path a value.
func node(path, value string) string {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = fmt.Sprintf("!{!%q, %s}", name, value)
	}
	return value
}

func withFields(source string, nodes ...string) string {
	nodes = slices.DeleteFunc(nodes, func(node string) bool { return node == "" })
	return source + "\n!IGCMetadata = !{!0}\n!0 = !{" + strings.Join(append([]string{`!"ModuleMD"`}, nodes...), ", ") + "}"
}

// outcome is the code, its needs and the data that a source compiles to, or the message that it is not supported.
func outcome(t *testing.T, source string) []byte {
	t.Helper()
	u, fault := pipeline.Compile(source, pipeline.Options{Target: target.DG2})
	if fault != nil {
		if !strings.Contains(fault.Message, "not supported") {
			t.Fatalf("%v in\n%s", fault, source)
		}
		return []byte(fault.Message)
	}
	all := fmt.Append(nil, u.Assembly(), u.Kernels[0].GRFCount, u.Kernels[0].Needs)
	if stage := u.Kernels[0].Stage; stage != nil {
		all = fmt.Append(all, stage.Raster)
	}
	for _, buffer := range u.Buffers {
		if buffer != nil {
			all = append(all, buffer.Data...)
		}
	}
	return all
}

// eachOption visits the rows of the Metadata panel that are options, and not mere groups of them.
func eachOption(t *testing.T, visit func(path string, item *outline.Item)) {
	t.Helper()
	for _, item := range metadata.Read(irtest.Parse(t, "")).Tree() {
		if !slices.Contains([]string{"compOpt", "csInfo", "psInfo", "pushInfo"}, item.Name) {
			visit(item.Name, item)
			continue
		}
		for _, child := range item.Children {
			visit(item.Name+"."+child.Name, child)
		}
	}
}

func TestEveryOptionHasAnEffectOrSaysThatItHasNone(t *testing.T) {
	var idle []string
	shown := 0
	eachOption(t, func(path string, item *outline.Item) {
		w, hasWitness := witnesses[path]
		switch {
		case item.Help == "", hasWitness && item.Help == metadata.NoEffectHelp:
			t.Errorf("%s has the help %q", path, item.Help)
		case hasWitness:
			shown++
			without := outcome(t, withFields(w.source, w.context))
			with := outcome(t, withFields(w.source, w.context, node(path, w.value)))
			if bytes.Equal(without, with) {
				t.Errorf("%s changes nothing", path)
			}
		case item.Help == metadata.NoEffectHelp:
			idle = append(idle, changed(path, item)...)
		case !slices.Contains(results, path):
			t.Errorf("nothing shows that %s has an effect, and its help does not say that it has none", path)
		}
	})
	if shown != len(witnesses) || len(idle) < 100 {
		t.Errorf("found %d options of %d that have an effect, and %d values that have none", shown, len(witnesses), len(idle))
	}
	for _, source := range []string{sensitiveKernel, sensitivePixel, sensitiveCompute} {
		if !bytes.Equal(outcome(t, source), outcome(t, withFields(source, idle...))) {
			t.Errorf("an option that is said to have no effect changes\n%s", source)
		}
	}
}

// changed gives nodes that set each flag and number in item to something other than its default.
func changed(path string, item *outline.Item) (nodes []string) {
	if flag := item.Value == "true"; flag || item.Value == "false" {
		return []string{node(path, fmt.Sprint("i1 ", !flag))}
	}
	if n, err := strconv.ParseInt(item.Value, 10, 64); err == nil {
		return []string{node(path, fmt.Sprint("i32 ", (n+1)%100))}
	}
	for _, child := range item.Children {
		nodes = append(nodes, changed(path+"."+child.Name, child)...)
	}
	return nodes
}

func TestEveryBuildOptionSetsItsFieldOrSaysThatItHasNoEffect(t *testing.T) {
	for option, path := range map[string]string{
		"-cl-denorms-are-zero":                       "compOpt.DenormsAreZero",
		"-cl-fp32-correctly-rounded-divide-sqrt":     "compOpt.CorrectlyRoundedDivSqrt",
		"-ze-fp32-correctly-rounded-divide-sqrt":     "compOpt.CorrectlyRoundedDivSqrt",
		"-cl-opt-disable":                            "compOpt.OptDisable",
		"-cl-mad-enable":                             "compOpt.MadEnable",
		"-cl-no-signed-zeros":                        "compOpt.NoSignedZeros",
		"-cl-finite-math-only":                       "compOpt.FiniteMathOnly",
		"-cl-unsafe-math-optimizations":              "compOpt.UnsafeMathOptimizations",
		"-cl-fast-relaxed-math":                      "compOpt.FastRelaxedMath",
		"-cl-intel-greater-than-4GB-buffer-required": "compOpt.GreaterThan4GBBufferRequired",
		"-ze-opt-greater-than-4GB-buffer-required":   "compOpt.GreaterThan4GBBufferRequired",
		"-ze-take-global-address":                    "compOpt.EnableTakeGlobalAddress",
		"-cl-intel-256-GRF-per-thread":               "csInfo.forceTotalGRFNum",
		"-ze-opt-large-register-file":                "csInfo.forceTotalGRFNum",
		"-cl-strict-aliasing":                        "",
		"-g":                                         "",
	} {
		source := fmt.Sprintf("%s\n!opencl.compiler.options = !{!0}\n!0 = !{!\"%s -zzz\"}", sensitiveKernel, option)
		same, wantRow := sensitiveKernel, "no effect"
		if path != "" {
			same, wantRow = withFields(sensitiveKernel, node(path, witnesses[path].value)), path[strings.Index(path, ".")+1:]
		}
		if !bytes.Equal(outcome(t, source), outcome(t, same)) {
			t.Errorf("%s does not do what %q does", option, path)
		}
		if row := metadata.Read(irtest.Parse(t, source)).Tree()[1].Children[0]; row.Name != option || row.Value != wantRow {
			t.Errorf("%s is shown as %s: %s, want %s", option, row.Name, row.Value, wantRow)
		}
	}
}
