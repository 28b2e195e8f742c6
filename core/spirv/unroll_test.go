package spirv_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/spirv"
)

func TestLoopControlsDecideTheCopies(t *testing.T) {
	const module = `OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %%k "k"
		%%void = OpTypeVoid %%bool = OpTypeBool %%uint = OpTypeInt 32 0 %%pointer = OpTypePointer CrossWorkgroup %%uint
		%%type = OpTypeFunction %%void %%pointer
		%%zero = OpConstant %%uint 0 %%one = OpConstant %%uint 1 %%trips = OpConstant %%uint %d
		%%k = OpFunction %%void None %%type %%out = OpFunctionParameter %%pointer
		%%entry = OpLabel OpBranch %%head
		%%head = OpLabel %%i = OpPhi %%uint %%zero %%entry %%next %%body
		OpLoopMerge %%done %%body %s OpBranch %%test
		%%test = OpLabel %%more = OpULessThan %%bool %%i %%trips OpBranchConditional %%more %%body %%done
		%%body = OpLabel OpStore %%out %%i Volatile %%next = OpIAdd %%uint %%i %%one OpBranch %%head
		%%done = OpLabel OpReturn OpFunctionEnd`
	for _, c := range []struct {
		control       string
		trips, stores int
	}{
		{"None", 6, 6}, {"DontUnroll", 6, 1}, {"MinIterations|PartialCount 2 3", 6, 3}, {"None", 1000, 8}, {"Unroll", 1000, 1000},
	} {
		made := spirv.Translate(core.Options{Original: fmt.Sprintf(module, c.trips, c.control)})
		passes := []string{"simplify-cfg", "rotate-loops", "simplify", "simplify-cfg", "dce", "unroll-loops"}
		result, err := core.Optimize(made.IR, passes, core.Options{})
		if made.Fault != nil || err != nil {
			t.Fatal(made.Fault, err)
		}
		text, _ := result.Emit("ir")
		if got := strings.Count(string(text), "store volatile"); got != c.stores {
			t.Errorf("%s with %d trips leaves %d stores, want %d", c.control, c.trips, got, c.stores)
		}
	}
}
