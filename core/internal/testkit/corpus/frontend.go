package corpus

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/pipeline/openclc"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/option"
)

// FrontEnd returns the IR that the command would have a clang make: with the GPU's macros, and Intel's functions.
func (s Source) FrontEnd(clang string, t *target.Target) ([]byte, error) {
	options := option.Set{CLOptions: strings.Join(s.Options, " ")}
	setup := openclc.For(t, openclc.Versions(options)[0], options)
	source := string(s.Text)
	run := func(input string) ([]byte, error) {
		s.Text = []byte(input)
		return s.compile(clang, nil, slices.Concat(setup.Flags, []string{"-w", "k.cl", "-o", Product}), "-I", s.Dir)
	}
	if input := setup.PrunedInput(source); input != "" {
		if ir, err := run(input); err == nil && setup.Pruning.Holds(string(ir), []string{source}) {
			return ir, nil
		}
	}
	return run(setup.Input(source))
}
