package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The uniformity analysis runs out of its budget in the nest. It must still find that the counter and the phi of
// constants on the far side of that vary.
func TestANestTooDeepToAnalyseStillGivesRightResults(t *testing.T) {
	const depth = 1000
	const diverges = `br label %beforeN
beforeN:
br label %loopN
loopN:
%iN = phi i32 [ 0, %beforeN ], [ %nextN, %loopN ]
%seenN = load volatile i32, ptr addrspace(1) %at
%nextN = add i32 %iN, 3
%moreN = icmp ult i32 %nextN, %id
br i1 %moreN, label %loopN, label %doneN
doneN:
%oddN = trunc i32 %id to i1
br i1 %oddN, label %thenN, label %joinN
thenN:
atomicrmw add ptr addrspace(1) %at, i32 1 monotonic
br label %joinN
joinN:
%pickedN = phi i32 [ 100, %thenN ], [ 200, %doneN ]
%sumN = add i32 %nextN, %pickedN
atomicrmw add ptr addrspace(1) %at, i32 %sumN monotonic
`
	nest := "%far = mul i32 %id, 70\n" + repeat(depth, `%c# = icmp ugt i32 %far, #
br i1 %c#, label %in#, label %out#
in#:
atomicrmw add ptr addrspace(1) %at, i32 # monotonic
`) + fmt.Sprintf("br label %%out%d\n", depth) + repeat(depth, `out^:
atomicrmw add ptr addrspace(1) %at, i32 1 monotonic
br label %out#
`) + "out0:\n"
	source := kernel("k", strings.ReplaceAll(diverges, "N", "1")+nest+strings.ReplaceAll(diverges, "N", "2"))
	l, err := launch.Parse([]byte(`{"global": [16], "args": [{"type": "int", "count": 16}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if err := agree(source, l, pipeline.Options{Target: target.TGLLP}); err != nil {
		t.Error(err)
	}
}
