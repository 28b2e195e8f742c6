package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// comparison is one kernel of ours over Intel's, at the SIMD width that Intel's compiler chose.
type comparison struct {
	name                 string
	instructions, cycles float64
	// asWide says that our own choice of width is no narrower, and spills only if Intel's does.
	asWide bool
}

func compareCode(files []file, t *target.Target, worst int) error {
	var all []comparison
	for _, f := range files {
		binary, err := f.source.Ocloc(t)
		if isRefusal(err) {
			continue
		} else if err != nil {
			return err
		}
		intel, err := reader.Read(binary)
		if err != nil {
			return err
		}
		compared, err := compareFile(f, intel)
		if err != nil {
			fmt.Fprintf(os.Stderr, "left out %s on %s: %v\n", filepath.Base(f.path), t.Name, err)
		}
		all = append(all, compared...)
	}
	if len(all) == 0 {
		return nil
	}
	slices.SortFunc(all, func(a, b comparison) int { return cmp.Compare(b.instructions, a.instructions) })
	narrower := slices.DeleteFunc(slices.Clone(all), func(c comparison) bool { return c.asWide })
	fmt.Printf("| %s | %d | %.2f | %.2f | %.2f | %.0f%% |\n", t.Name, len(all),
		geometricMean(all, func(c comparison) float64 { return c.instructions }), all[0].instructions,
		geometricMean(all, func(c comparison) float64 { return c.cycles }), 100-100*float64(len(narrower))/float64(len(all)))
	for _, c := range slices.Concat(all[:min(worst, len(all))], narrower[:min(worst, len(narrower))]) {
		fmt.Fprintf(os.Stderr, "%s: %.2f times the instructions, %.2f the cycles, as wide: %t\n", c.name, c.instructions, c.cycles, c.asWide)
	}
	return nil
}

func compareFile(f file, intel *program.Program) (all []comparison, err error) {
	t := intel.Target
	units := map[int]*pipeline.Unit{}
	ours := func(name string, simd int) (*pipeline.Kernel, error) {
		if units[simd] == nil {
			u, fault := pipeline.Compile(string(f.ir), pipeline.Options{Target: t, SIMD: simd})
			if fault != nil {
				return nil, fault
			}
			units[simd] = u
		}
		i := slices.Index(units[simd].KernelNames, name)
		if i < 0 {
			return nil, fmt.Errorf("no kernel %s", name)
		}
		return units[simd].Kernels[i], nil
	}
	for _, k := range intel.Kernels {
		theirs, _, err := gen.Decode(t, k.Code)
		if err != nil {
			return nil, err
		}
		chosen, err := ours(k.Name, 0)
		same := chosen
		if err == nil && chosen.SIMD != k.SIMD {
			same, err = ours(k.Name, k.SIMD)
		}
		if err != nil {
			return nil, err
		}
		_, ourCycles := gen.EstimateCycles(t, same.Finished.Insts)
		_, theirCycles := gen.EstimateCycles(t, theirs)
		all = append(all, comparison{
			name:         fmt.Sprintf("%s %s, SIMD%d", filepath.Base(f.path), k.Name, k.SIMD),
			instructions: float64(len(same.Finished.Insts)) / float64(len(theirs)), cycles: float64(ourCycles) / float64(theirCycles),
			asWide: chosen.SIMD >= k.SIMD && (chosen.SpillBytes == 0 || spills(t, theirs)),
		})
	}
	return all, nil
}

func spills(t *target.Target, code []gen.Inst) bool {
	return slices.ContainsFunc(code, func(in gen.Inst) bool {
		request, err := in.Request(t)
		return in.Op.IsSend() && err == nil && request.Kind == gen.MsgScratch
	})
}
