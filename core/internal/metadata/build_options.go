package metadata

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/outline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/option"
)

// readBuildOptions obeys those that a program was built with, as SPIR lists them in !opencl.compiler.options.
func (md *Metadata) readBuildOptions(m *ir.Module) {
	root := ir.FindMetadata(m.Metadata, "opencl.compiler.options")
	if root == nil {
		return
	}
	for _, list := range root.Items {
		var words []string
		for _, item := range list.Items {
			if item != nil {
				words = append(words, item.String)
			}
		}
		md.applyBuildOptions(strings.Join(words, " "))
	}
}

// applyBuildOptions passes over an option that it does not know, since another vendor's tool may have recorded it.
func (md *Metadata) applyBuildOptions(text string) {
	build, _ := option.ParseBuild(text)
	for _, o := range build.Options {
		switch o.Sets {
		case "", option.SetsLargeKernel, option.SetsRegularKernel, option.SetsRegularGRF, option.SetsAutoGRF: // see registers.go
		case option.SetsLargeGRF:
			md.ComputeShader.ForceTotalGRFNum = target.LargeGRFCount
		case "SubgroupIndependentForwardProgressRequired":
			md.CompileOptions.SubgroupIndependentForwardProgressRequired = false
		default:
			reflect.ValueOf(&md.CompileOptions).Elem().FieldByName(o.Sets).SetBool(true)
		}
	}
	md.buildOptions = append(md.buildOptions, build.Options...)
}

// namesKernel reports whether a build option that sets this field has a part of the kernel's name as its value.
func (md *Metadata) namesKernel(field string, kernel *ir.Func) bool {
	return slices.ContainsFunc(md.buildOptions, func(o option.BuildOption) bool {
		return o.Sets == field && strings.Contains(kernel.Name, o.Value)
	})
}

// buildOptionsItem says of each option which field it sets, if any.
func (md *Metadata) buildOptionsItem() *outline.Item {
	item := &outline.Item{
		Name: "buildOptions", Help: "The build options and those of !opencl.compiler.options, and the field that each sets.",
	}
	for _, o := range md.buildOptions {
		effect := cmp.Or(o.Sets, "no effect")
		if o.Sets == "" && (o.Clang != "" || strings.HasPrefix(o.Words[0], "-cl-std=")) {
			effect = "for clang"
		}
		item.Children = append(item.Children, leaf(option.JoinBuild(o.Words...), effect))
	}
	slices.SortFunc(item.Children, func(a, b *outline.Item) int { return cmp.Compare(a.Name, b.Name) })
	item.Children = slices.CompactFunc(item.Children, func(a, b *outline.Item) bool { return a.Name == b.Name })
	return item
}
