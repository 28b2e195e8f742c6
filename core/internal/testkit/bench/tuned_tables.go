package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/tuned"
)

func (p pair) executed() float64 {
	return float64(p.ours.InstructionsExecuted) / float64(p.intel.InstructionsExecuted)
}
func (p pair) cycles() float64     { return p.ours.cycles / p.intel.cycles }
func (p pair) fullCycles() float64 { return p.ours.fullCycles / p.intel.fullCycles }

func printKernels(t *target.Target, pairs []pair) {
	const row = "| %-22s | %-7s | %7v | %8v | %6v | %9v | %12v |\n"
	fmt.Printf(row, t.Name, "SIMD", "Intel's", "Executed", "Cycles", "Full core", "Scratch")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|")
	figure := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	for _, p := range pairs {
		width := describeWidth(p.intel.Kernel)
		if ours := describeWidth(p.ours.Kernel); ours != width {
			width = ours + " for " + width
		}
		fmt.Printf(row, p.kernel.Name, width, p.intel.InstructionsExecuted, figure(p.executed()), figure(p.cycles()),
			figure(p.fullCycles()), fmt.Sprint(p.ours.spills, " to ", p.intel.spills))
	}
	fmt.Println()
}

func describeWidth(k *program.Kernel) string {
	if k.GRFCount == target.LargeGRFCount {
		return fmt.Sprint(k.SIMD, " large")
	}
	return fmt.Sprint(k.SIMD)
}

// column is the kernels that were measured on one target.
type column struct {
	target *target.Target
	pairs  []pair
}

// printFamilies prints the table of docs/performance.md.
func printFamilies(columns []column) {
	if len(columns) == 0 {
		return
	}
	row := func(name string, cells func(c column) (executed, cycles string)) {
		fmt.Printf("| %s |", name)
		for _, c := range columns {
			executed, cycles := cells(c)
			fmt.Printf(" %s | %s |", executed, cycles)
		}
		fmt.Println()
	}
	row("Family", func(c column) (string, string) { return c.target.Name + ": executed", "cycles" })
	fmt.Println("|---|" + strings.Repeat("--:|--:|", len(columns)))
	for _, family := range tuned.Families() {
		row(family, func(c column) (string, string) {
			members := slices.DeleteFunc(slices.Clone(c.pairs), func(p pair) bool { return p.kernel.Family != family })
			return mean(members, pair.executed), mean(members, pair.cycles)
		})
	}
	row("**all**", func(c column) (string, string) { return mean(c.pairs, pair.executed), mean(c.pairs, pair.cycles) })
	row("the worst kernel", func(c column) (string, string) {
		return worst(c.pairs, pair.executed), worst(c.pairs, pair.cycles)
	})
	row("all, on a full Xe-core", func(c column) (string, string) { return "", mean(c.pairs, pair.fullCycles) })
	row("kernels; those where only ours spills", func(c column) (string, string) {
		spillsNoSooner := func(p pair) bool { return p.ours.spills == 0 || p.intel.spills > 0 }
		newSpills := slices.DeleteFunc(slices.Clone(c.pairs), spillsNoSooner)
		return fmt.Sprint(len(c.pairs)), fmt.Sprint(len(newSpills))
	})
	fmt.Println()
}

func mean(pairs []pair, figure func(pair) float64) string {
	if len(pairs) == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", geometricMean(pairs, figure))
}

func worst(pairs []pair, figure func(pair) float64) string {
	return fmt.Sprintf("%.2f", figure(slices.MaxFunc(pairs, func(a, b pair) int { return cmp.Compare(figure(a), figure(b)) })))
}
