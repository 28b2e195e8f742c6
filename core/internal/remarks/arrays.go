package remarks

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// arrayAdvice says what an author can do about a reason.
var arrayAdvice = map[opt.MemoryReason]string{
	opt.TooLargeToIndex:   "index it only with constants and the counters of loops that can be unrolled, or make it smaller",
	opt.VaryingStores:     "an index that all work-items of a sub-group share is cheap",
	opt.IndexedAmongCalls: "inline the calls",
}

// explainArrays says of each of the source's own private variables why it is still in memory.
func (f *finder) explainArrays(function *ir.Func, room int) {
	for _, array := range opt.ArraysInMemory(function, room) {
		if array.Access == nil || !f.writtenVariables[array.Alloca.Pos] {
			continue
		}
		subject := "a private variable"
		// Clang adds to the names of what it inlines or cuts up.
		if name, _, _ := strings.Cut(array.Alloca.Name, "."); name != "" {
			subject = "the private variable " + name
		}
		message := fmt.Sprintf("%s is in scratch memory, because %s", subject, array.Reason)
		f.add(array.Access.Pos, message, arrayAdvice[array.Reason])
	}
}
