package metadata

import (
	"reflect"
	"strconv"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Foreign starts every record. It keeps the fields that we do not know, to be written back.
type Foreign struct {
	Nodes []*ir.Node
}

// Set is a list without repeats, in the order written.
type Set[T any] []T

// Map is a list of entries with distinct keys, in the order written.
type Map[K, V any] []Entry[K, V]

// Entry is one key of a Map, and its value.
type Entry[K, V any] struct {
	Key   K
	Value V
}

func (Set[T]) shape() shape    { return setShape }
func (Map[K, V]) shape() shape { return mapShape }

// shape is the way in which a Go type is written as metadata.
type shape uint8

const (
	leafShape shape = iota // a number, a flag, a string, an enum by name, or an IR value
	recordShape
	listShape
	setShape
	mapShape
	optionShape
)

// itemSuffixes are what follows a field's name in the names of its items.
var itemSuffixes = [...]string{listShape: "Vec", setShape: "Set", mapShape: "Map", optionShape: "Option"}

const mapValueSuffix = "Value"

func shapeOf(v reflect.Value) shape {
	switch v.Kind() {
	case reflect.Struct:
		return recordShape
	case reflect.Pointer:
		if v.Type() != reflect.TypeFor[*ir.Value]() {
			return optionShape
		}
	case reflect.Slice, reflect.Array:
		if shaped, ok := v.Interface().(interface{ shape() shape }); ok {
			return shaped.shape()
		}
		return listShape
	}
	return leafShape
}

// record is what the tags of a record's struct say: a field's name is its `md` tag or else its Go
// name, and it starts at its `default` tag or else at zero.
type record struct {
	// names has one for each field but the first, which is Foreign.
	names    []string
	defaults reflect.Value
}

var records sync.Map

func recordOf(t reflect.Type) *record {
	if known, ok := records.Load(t); ok {
		return known.(*record)
	}
	r := &record{defaults: reflect.New(t).Elem()}
	for i := 1; i < t.NumField(); i++ {
		field := t.Field(i)
		name, ok := field.Tag.Lookup("md")
		if !ok {
			name = field.Name
		}
		r.names = append(r.names, name)
		if text, ok := field.Tag.Lookup("default"); ok {
			setFromTag(r.defaults.Field(i), text)
		} else {
			reset(r.defaults.Field(i))
		}
	}
	records.Store(t, r)
	return r
}

func setFromTag(v reflect.Value, text string) {
	n, _ := strconv.ParseInt(text, 10, 64)
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Bool:
		v.SetBool(text == "true")
	default:
		setInteger(v, n)
	}
}

func setInteger(v reflect.Value, n int64) {
	if v.CanInt() {
		v.SetInt(n)
	} else {
		v.SetUint(uint64(n))
	}
}

// reset gives v its type's default.
func reset(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		v.Set(recordOf(v.Type()).defaults)
	case reflect.Array:
		for i := range v.Len() {
			reset(v.Index(i))
		}
	default:
		v.SetZero()
	}
}

// Default returns a record with all its defaults.
func Default[T any]() T {
	var value T
	reset(reflect.ValueOf(&value).Elem())
	return value
}

func foreignOf(record reflect.Value) *Foreign { return record.Field(0).Addr().Interface().(*Foreign) }
