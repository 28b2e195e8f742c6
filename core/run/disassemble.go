package run

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/disasm"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// Disassemble lists the code of a zebin, whether genplay or Intel's compiler made it: one kernel's,
// or all of it if the name is empty. The error reports a damaged binary.
func Disassemble(zebin []byte, kernel string) ([]byte, error) {
	p, err := reader.Read(zebin)
	if err != nil {
		return nil, err
	}
	if kernel != "" {
		p.Kernels = slices.DeleteFunc(p.Kernels, func(k *program.Kernel) bool { return k.Name != kernel })
		if len(p.Kernels) == 0 {
			return nil, fmt.Errorf("the binary has no kernel named %q", kernel)
		}
	}
	return disasm.Program(p)
}
