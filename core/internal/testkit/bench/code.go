package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// detail asks for more than the table.
type detail struct {
	worst    int
	listings string
}

// ratio is a figure of one kernel of ours over Intel's, at the SIMD width that Intel's compiler chose.
type ratio struct {
	kernel string
	value  float64
}

// comparison is all the kernels' figures on one target.
type comparison struct {
	detail
	instructions, cycles, executed []ratio
	// narrower lists the kernels for which our own choice of width is narrower, or spills though Intel's does not.
	narrower []string
	// units has the current file at each width that was asked for.
	units map[int]*pipeline.Unit
}

func compareCode(files []file, t *target.Target, d detail) error {
	c := &comparison{detail: d}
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
		c.units = map[int]*pipeline.Unit{}
		for _, k := range intel.Kernels {
			if err := c.addKernel(f, intel, k); err != nil {
				fmt.Fprintf(os.Stderr, "left out %s on %s, from %s on: %v\n", filepath.Base(f.path), t.Name, k.Name, err)
				break
			}
		}
	}
	n := len(c.instructions)
	asWide := 100 - 100*float64(len(c.narrower))/float64(max(n, 1))
	fmt.Printf("| %s | %d | %s | %s | %.0f%% | %d | %s |\n",
		t.Name, n, c.summary("instructions", c.instructions), c.summary("cycles", c.cycles),
		asWide, len(c.executed), c.summary("executed instructions", c.executed))
	for _, name := range c.narrower[:min(c.worst, len(c.narrower))] {
		fmt.Fprintf(os.Stderr, "%s: narrower, or a new spill\n", name)
	}
	return nil
}

// summary gives the mean and the worst, and lists the worst kernels if that was asked for.
func (d detail) summary(what string, ratios []ratio) string {
	if len(ratios) == 0 {
		return ""
	}
	slices.SortStableFunc(ratios, func(a, b ratio) int { return cmp.Compare(b.value, a.value) })
	for _, r := range ratios[:min(d.worst, len(ratios))] {
		fmt.Fprintf(os.Stderr, "%s: %.2f times the %s\n", r.kernel, r.value, what)
	}
	return fmt.Sprintf("%.2f (%.2f)", geometricMean(ratios, func(r ratio) float64 { return r.value }), ratios[0].value)
}

// compile compiles one kernel of a file, at the width that genplay chooses if simd is 0.
func (c *comparison) compile(f file, t *target.Target, name string, simd int) (*pipeline.Unit, *pipeline.Kernel, error) {
	u := c.units[simd]
	if u == nil {
		compiled, fault := pipeline.Compile(string(f.ir), pipeline.Options{Target: t, SIMD: simd})
		if fault != nil {
			return nil, nil, fault
		}
		u, c.units[simd] = compiled, compiled
	}
	i := slices.Index(u.KernelNames, name)
	if i < 0 {
		return nil, nil, fmt.Errorf("no kernel %s", name)
	}
	return u, u.Kernels[i], nil
}

func (c *comparison) addKernel(f file, intel *program.Program, k *program.Kernel) error {
	t, name := intel.Target, fmt.Sprintf("%s %s, SIMD%d", filepath.Base(f.path), k.Name, k.SIMD)
	theirs, _, err := gen.Decode(t, k.Code)
	if err != nil {
		return err
	}
	for isPadding(&theirs[len(theirs)-1]) {
		theirs = theirs[:len(theirs)-1]
	}
	u, chosen, err := c.compile(f, t, k.Name, 0)
	same := chosen
	if err == nil && chosen.SIMD != k.SIMD {
		u, same, err = c.compile(f, t, k.Name, k.SIMD)
	}
	if err != nil {
		return err
	}
	ours := same.Finished.Insts
	if !f.onlyRun {
		_, ourCycles := gen.EstimateCycles(t, ours)
		_, theirCycles := gen.EstimateCycles(t, theirs)
		c.instructions = append(c.instructions, ratio{name, float64(len(ours)) / float64(len(theirs))})
		c.cycles = append(c.cycles, ratio{name, float64(ourCycles) / float64(theirCycles)})
		if chosen.SIMD < k.SIMD || chosen.SpillBytes > 0 && !spills(t, theirs) {
			c.narrower = append(c.narrower, name)
		}
	}
	var ourRuns, theirRuns runCounts
	if f.launches != nil {
		p, fault := u.Program()
		if fault != nil {
			return fault
		}
		ourRuns, theirRuns, err = execute(p, f.launches(intel, k))
		if err != nil {
			fmt.Fprintf(os.Stderr, "left out the run of %s on %s: %v\n", name, t.Name, err)
		}
	}
	if ourRuns != nil {
		c.executed = append(c.executed, ratio{name, ourRuns.total() / theirRuns.total()})
	}
	if c.listings == "" {
		return nil
	}
	path := filepath.Join(c.listings, strings.Join([]string{t.Name, filepath.Base(f.path), k.Name}, "."))
	return errors.Join(writeListing(path+".genplay", t, ours, ourRuns), writeListing(path+".intel", t, theirs, theirRuns))
}

// isPadding reports whether an instruction at the end of Intel's code is not meant to run: it is zeros, or one of the
// moves that hold the kernel's hash.
func isPadding(in *gen.Inst) bool {
	return in.Op == gen.Illegal || in.Op == gen.Mov && in.Dst.File == gen.Null && in.Src[0].File == gen.Immediate
}

// writeListing gives each instruction its estimated cycles, and how often it ran.
func writeListing(path string, t *target.Target, code []gen.Inst, runs runCounts) error {
	cycles, _ := gen.EstimateCycles(t, code)
	return os.WriteFile(path, gen.Print(t, code, gen.PrintOptions{Comment: func(b []byte, i int) []byte {
		b = fmt.Appendf(b, "%d cycles", cycles[i])
		if i < len(runs) {
			b = fmt.Appendf(b, ", %d runs", runs[i])
		}
		return b
	}}).Text, 0o644)
}

func spills(t *target.Target, code []gen.Inst) bool {
	return slices.ContainsFunc(code, func(in gen.Inst) bool {
		request, err := in.Request(t)
		return in.Op.IsSend() && err == nil && request.Kind == gen.MsgScratch
	})
}
