package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// Settings is options as users spell them. The public packages convert theirs to it.
type Settings struct {
	Target string
	SIMD   int
	Kernel string
}

// Options checks the settings and resolves their names.
func (s Settings) Options() (Options, error) {
	t := target.Lookup(cmp.Or(s.Target, target.Default.Name))
	if t == nil {
		return Options{}, fmt.Errorf("there is no target named %q", s.Target)
	}
	if s.SIMD != 0 && !slices.Contains(t.Widths, s.SIMD) {
		return Options{}, fmt.Errorf("%s has no SIMD%d: its widths are %v", t.Name, s.SIMD, t.Widths)
	}
	return Options{Target: t, SIMD: s.SIMD, Kernel: s.Kernel}, nil
}
