package graphics

import (
	"reflect"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/report"
)

// layoutRoot names the metadata in which the front end for SPIR-V leaves a pipeline layout. A struct is a tuple of its
// fields in order, and a slice a tuple of its elements.
const layoutRoot = "genplay.layout"

// maxLayoutNodes bounds the work, since a few nodes that share others can stand for many.
const maxLayoutNodes = 1 << 22

func readLayout(m *ir.Module) *report.PipelineLayout {
	root := ir.FindMetadata(m.Metadata, layoutRoot)
	if root == nil {
		return nil
	}
	layout, room := new(report.PipelineLayout), maxLayoutNodes
	if len(root.Items) != 1 || !decode(root.Items[0], reflect.ValueOf(layout).Elem(), &room) || !isConsistent(layout) {
		diag.Errorf(root.Pos, "!%s is malformed", layoutRoot).
			WithNote("it is made from a shader's SPIR-V; without it, a draw gives resources by their numbers").Raise()
	}
	return layout
}

// decode recurses as deep as the Go type nests.
func decode(node *ir.Node, into reflect.Value, room *int) bool {
	*room--
	if node == nil || *room < 0 {
		return false
	}
	element := into.Field
	switch kind := into.Kind(); {
	case kind == reflect.String:
		into.SetString(node.String)
		return node.IsString
	case kind == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Items), len(node.Items)))
		element = into.Index
	case kind == reflect.Struct && len(node.Items) == into.NumField():
	case node.Value == nil || node.Value.Op != ir.OpConst || !node.Value.Type.IsInt() || kind == reflect.Struct:
		return false
	case kind == reflect.Bool:
		into.SetBool(node.Value.Imm != 0)
	default:
		into.SetInt(node.Value.Int())
	}
	for i, item := range node.Items {
		if !decode(item, element(i), room) {
			return false
		}
	}
	return true
}

// isConsistent checks what a draw relies on when it fills the slots and the runtime values.
func isConsistent(layout *report.PipelineLayout) bool {
	const slots, driverBytes = 1 << 13, 1 << 20
	within := func(n, least, limit int) bool { return least <= n && n < limit }
	for _, b := range layout.Bindings {
		isBuffer := b.Kind == report.UniformBuffer || b.Kind == report.StorageBuffer
		if !within(b.Count, 1, slots) || !within(b.Slot, -1, slots) || !within(b.SamplerSlot, -1, slots) ||
			isBuffer && b.Slot < 0 || b.Size < 0 || b.Kind == report.PushConstants && b.Size >= driverBytes {
			return false
		}
	}
	for _, v := range layout.DriverValues {
		if !within(v.Offset, 0, driverBytes) || v.Kind != report.GroupCount && !within(v.Binding, 0, len(layout.Bindings)) {
			return false
		}
	}
	return within(layout.DriverBuffer, 0, slots)
}
