// Package core compiles LLVM IR to machine code for Intel GPUs.
//
// It is an independent compiler: its output is not Intel's, and has never run on hardware.
// The package run executes what it makes.
package core

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/remarks"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/option"
)

// Options says what to compile for. The zero value is a good default. The package option documents each field.
type Options = option.Set

// DefaultTarget is the GPU to compile for when none is named.
const DefaultTarget = "tgllp"

// Target is a GPU that code can be made for.
type Target struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Products names what it is sold as, and its architecture.
	Products string `json:"products"`
	// Widths lists its SIMD widths.
	Widths []int `json:"widths"`
	// GRFBytes is the size of one register.
	GRFBytes int `json:"grfBytes"`
	// Devices has the chips that share its instruction set, and can be named in its place.
	Devices []Device `json:"devices"`
}

// Device is one chip. A zebin that is made for it carries its identity, so that its driver loads it.
type Device struct {
	// Names has what ocloc calls it, the usual name first, and last its version.
	Names []string `json:"names"`
	// Distinct says that its features differ from its target's, or that it does not load that target's zebins.
	Distinct bool `json:"distinct,omitzero"`
}

// Targets lists the GPUs, oldest first.
func Targets() []Target {
	var list []Target
	for _, t := range target.All {
		list = append(list, Target{t.Name, t.Title, t.Products, slices.Clone(t.Widths), t.GRFBytes, devicesOf(t)})
	}
	return list
}

func devicesOf(t *target.Target) []Device {
	list := []Device{}
	for _, d := range target.Devices() {
		if d.Base == t && d.Standing != target.Preproduction {
			list = append(list, Device{append(slices.Clone(d.Names), string(d.Version)), d.Standing == target.Offered})
		}
	}
	return list
}

// CheckTarget says why code cannot be made for the target or device of this name, or returns nil if it can.
func CheckTarget(name string) error {
	_, err := target.Find(name)
	return err
}

// UsualTargetName spells a name as [Targets] does. Like ocloc, it takes capitals, underscores and PCI IDs.
func UsualTargetName(name string) string { return target.UsualName(name) }

// Compile compiles a module of LLVM IR, or of vISA assembly if it starts with a directive.
// Faults in the source are the result's diagnostics; the error is for
// options that make no sense.
func Compile(source string, options Options) (*Result, error) {
	resolved, err := pipeline.Request(options).Options()
	if err != nil {
		return nil, err
	}
	return newResult(pipeline.Compile(source, resolved)), nil
}

// Remarks says what in a source costs time and why: arrays in scratch, loops that stay rolled, accesses that are not
// coalesced, spills, and what 256 registers would change. A source with an error has none.
func Remarks(source string, options Options) ([]Diagnostic, error) {
	resolved, err := pipeline.Request(options).Options()
	if err != nil {
		return nil, err
	}
	list := []Diagnostic{}
	for _, r := range remarks.Find(source, resolved) {
		list = append(list, Diagnostic{Severity: Remark, Line: r.Line, Column: r.Column, Message: r.Message, Note: r.Note})
	}
	return list, nil
}

// Optimize runs only the named passes, in the order given. The result can emit IR, and its
// diagnostics include the passes' remarks on what they decided.
func Optimize(source string, passes []string, options Options) (*Result, error) {
	resolved, err := pipeline.Request(options).Options()
	if err != nil {
		return nil, err
	}
	list, err := pipeline.LookupAll(passes)
	if err != nil {
		return nil, err
	}
	unit, fault := pipeline.Optimize(source, list, resolved)
	result := &Result{Diagnostics: []Diagnostic{}, unit: unit}
	for _, remark := range unit.Remarks {
		result.add(Remark, remark.Pos, remark.Message, "")
	}
	result.addFault(fault)
	return result, nil
}
