package metadata

import (
	"reflect"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// maxEncodedItems bounds one list, since each byte of a buffer takes a line of IR. The
// initializers still hold all the data.
const maxEncodedItems = 1 << 16

func text(s string) *ir.Node { return &ir.Node{IsString: true, String: s} }

func number(t *ir.Type, n int) *ir.Node { return &ir.Node{Value: ir.ConstInt(t, int64(n))} }

func named(name string, items ...*ir.Node) *ir.Node {
	return &ir.Node{Items: append([]*ir.Node{text(name)}, items...)}
}

func itemName(field, suffix string, i int) string {
	return field + suffix + "[" + strconv.Itoa(i) + "]"
}

// encode writes v as a node that starts with its name.
func encode(name string, v reflect.Value) *ir.Node {
	var items []*ir.Node
	switch shape := shapeOf(v); shape {
	case leafShape:
		return named(name, encodeLeaf(v))
	case recordShape:
		for i, field := range recordOf(v.Type()).names {
			items = append(items, encode(field, v.Field(i+1)))
		}
		items = append(items, foreignOf(v).Nodes...)
	case optionShape:
		if v.IsNil() {
			return named(name, &ir.Node{Value: ir.Zero(ir.PointerType(ir.PrivateSpace))})
		}
		return named(name, encode(name+itemSuffixes[shape], v.Elem()))
	case mapShape:
		for i := range v.Len() {
			items = append(items,
				encode(itemName(name, itemSuffixes[shape], i), v.Index(i).Field(0)),
				encode(itemName(name, mapValueSuffix, i), v.Index(i).Field(1)))
		}
	default:
		for i := range min(v.Len(), maxEncodedItems) {
			items = append(items, encode(itemName(name, itemSuffixes[shape], i), v.Index(i)))
		}
		if v.Len() > maxEncodedItems {
			items = append(items, named("ListIsTruncated", number(ir.I1, 1)))
		}
	}
	return named(name, items...)
}

func encodeLeaf(v reflect.Value) *ir.Node {
	switch {
	case v.Kind() == reflect.String:
		return text(v.String())
	case v.Kind() == reflect.Bool:
		return &ir.Node{Value: ir.ConstBool(v.Bool())}
	case v.CanFloat():
		return &ir.Node{Value: ir.ConstFloat(ir.Float, v.Float())}
	case v.CanInt():
		return &ir.Node{Value: ir.ConstInt(ir.IntType(v.Type().Bits()), v.Int())}
	case v.CanUint():
		return &ir.Node{Value: ir.ConstBits(ir.IntType(v.Type().Bits()), v.Uint())}
	case v.IsNil():
		return nil
	}
	return &ir.Node{Value: v.Interface().(*ir.Value)}
}
